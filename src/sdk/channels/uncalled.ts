// Parts of a channel plugin that OpenClaw calls and Pulseclaw never does. They are typed so that one source serves both.
import type { Config } from "../../config/setting.ts";
import type { DmPolicy } from "../../config/shape.ts";
import type { Awaitable, Fields } from "../../core/values.ts";
import type { ChannelDirectoryEntry } from "../accounts/directory.ts";
import type { WizardPrompter } from "../providers/types.ts";
import type { AccountScope, ChannelAccountSnapshot, RuntimeEnv } from "./contract.ts";

type Place = { cfg: Config; accountId: string };
type Asking = { cfg: Config; prompter: WizardPrompter; accountId?: string };

export interface UncalledConfigMethods<Account> {
  setAccountEnabled?(call: Place & { enabled: boolean }): Config;
  deleteAccount?(call: Place): Config;
  describeAccount?(account: Account, cfg: Config): ChannelAccountSnapshot;
  unconfiguredReason?(account: Account, cfg: Config): string;
  disabledReason?(account: Account, cfg: Config): string;
  formatAllowFrom?(call: AccountScope & { allowFrom: (string | number)[] }): string[];
  resolveDefaultTo?(scope: AccountScope): string | undefined;
}

export interface UncalledSetupMethods {
  resolveAccountId?(call: { cfg: Config; accountId?: string; input?: Fields }): string;
  applyAccountName?(call: Place & { name?: string }): Config;
}

export interface ChannelStatusAdapter<Account> extends Fields {
  defaultRuntime?: ChannelAccountSnapshot;
  probeAccount?(call: { cfg: Config; account: Account; timeoutMs: number }): Awaitable<unknown>;
  auditAccount?(call: { cfg: Config; account: Account; timeoutMs: number; probe?: unknown }): Awaitable<unknown>;
  buildAccountSnapshot?(call: {
    cfg: Config;
    account: Account;
    runtime?: ChannelAccountSnapshot;
    probe?: unknown;
    audit?: unknown;
  }): Awaitable<ChannelAccountSnapshot>;
  buildChannelSummary?(call: {
    cfg: Config;
    account: Account;
    defaultAccountId: string;
    snapshot: ChannelAccountSnapshot;
  }): Awaitable<object>;
  collectStatusIssues?(accounts: ChannelAccountSnapshot[]): unknown[];
}

type Listing = (
  call: AccountScope & { runtime: RuntimeEnv; query?: string | null; limit?: number | null },
) => Promise<ChannelDirectoryEntry[]>;

export interface ChannelDirectoryAdapter extends Partial<Record<`list${"Peers" | "Groups"}${"" | "Live"}`, Listing>> {
  self?(scope: AccountScope & { runtime: RuntimeEnv }): Promise<ChannelDirectoryEntry | null>;
}

export type ChannelGroupContext = AccountScope &
  Partial<Record<`group${"Id" | "Channel" | "Space"}` | `sender${"Id" | "Name" | "Username" | "E164"}`, string | null>>;

export interface ChannelSetupDmPolicy extends Record<"label" | "channel" | "policyKey" | "allowFromKey", string> {
  resolveConfigKeys?(cfg: Config, accountId?: string): { policyKey: string; allowFromKey: string };
  getCurrent(cfg: Config, accountId?: string): DmPolicy;
  setPolicy(cfg: Config, policy: DmPolicy, accountId?: string): Config;
  promptAllowFrom?(call: Asking): Promise<Config>;
}

type WizardRun = Asking & {
  accountOverrides: Partial<Record<string, string>>;
  shouldPromptAccountIds: boolean;
  forceAllowFrom: boolean;
};

export interface ChannelSetupWizardAdapter {
  channel: string;
  getStatus(call: Pick<WizardRun, "cfg" | "accountOverrides">): Promise<object>;
  configure(call: WizardRun): Promise<{ cfg: Config; accountId?: string }>;
  dmPolicy?: ChannelSetupDmPolicy;
  disable?(cfg: Config): Config;
}

export type {
  ChannelSetupDmPolicy as ChannelOnboardingDmPolicy,
  ChannelSetupWizardAdapter as ChannelOnboardingAdapter,
};

export interface UncalledAdapters<Account> {
  configSchema?: object;
  reload?: { configPrefixes: string[]; noopPrefixes?: string[] };
  onboarding?: ChannelSetupWizardAdapter;
  status?: ChannelStatusAdapter<Account>;
  directory?: ChannelDirectoryAdapter;
  groups?: {
    resolveRequireMention?(context: ChannelGroupContext): boolean | undefined;
    resolveGroupIntroHint?(context: ChannelGroupContext): string | undefined;
    resolveToolPolicy?(context: ChannelGroupContext): object | undefined;
  };
  resolver?: {
    resolveTargets(call: AccountScope & { inputs: string[]; kind: "user" | "group" }): Promise<object[]>;
  };
  mentions?: object;
  streaming?: object;
  secrets?: object;
}
