import type { Config } from "../../config/setting.ts";
import { type Fields, valueAt } from "../../core/values.ts";
import type { ChannelConfigAdapter } from "../channels/contract.ts";
import { normalizeStringifiedOptionalString } from "../values/strings.ts";
import { DEFAULT_ACCOUNT_ID, normalizeAccountId } from "./account-id.ts";
import { deleteAccountFromConfigSection, setAccountEnabledInConfigSection, setSetupChannelEnabled } from "./edit.ts";
import { resolveAccountEntry } from "./resolve.ts";
import { sectionOf, without, withSection } from "./section.ts";

// Builders of a channel's `config`: how the host lists, reads, switches and deletes its accounts.

export type AllowFrom = readonly (string | number)[];

export interface AccountPlace {
  cfg: Config;
  accountId?: string | null;
}

interface AccountReaders<Account> {
  listAccountIds(cfg: Config): string[];
  resolveAccount(cfg: Config, accountId?: string | null): Account;
  inspectAccount?: ChannelConfigAdapter<Account>["inspectAccount"];
  defaultAccountId(cfg: Config): string;
}

export interface ChannelConfigBase<Account> extends AccountReaders<Account> {
  setAccountEnabled(edit: AccountPlace & { enabled: boolean }): Config;
  deleteAccount(edit: AccountPlace): Config;
}

interface BaseOptions<Account> extends AccountReaders<Account> {
  sectionKey: string;
  /** The channel's own fields that belong to its default account. */
  clearBaseFields?: string[];
  allowTopLevel?: boolean;
}

interface AccessorOptions<Account> {
  resolveAllowFrom(account: Account): AllowFrom | null | undefined;
  formatAllowFrom(allowFrom: AllowFrom): string[];
  resolveDefaultTo?(account: Account): string | number | null | undefined;
}

export interface AccountAccessors {
  resolveAllowFrom(place: AccountPlace): string[];
  formatAllowFrom(given: { allowFrom: AllowFrom }): string[];
  resolveDefaultTo(place: AccountPlace): string | undefined;
}

export const mapAllowFromEntries = (allowFrom?: AllowFrom | null): string[] => (allowFrom ?? []).map(String);

export const resolveOptionalConfigString = normalizeStringifiedOptionalString;

export const adaptScopedAccountAccessor =
  <Result>(read: (place: AccountPlace) => Result) =>
  (cfg: Config, accountId?: string | null): Result =>
    read({ cfg, accountId });

export function createScopedAccountConfigAccessors<Account>(
  options: AccessorOptions<Account> & { resolveAccount(place: AccountPlace): Account },
): AccountAccessors {
  return {
    resolveAllowFrom: (place) => mapAllowFromEntries(options.resolveAllowFrom(options.resolveAccount(place))),
    formatAllowFrom: ({ allowFrom }) => options.formatAllowFrom(allowFrom),
    resolveDefaultTo: (place) => resolveOptionalConfigString(options.resolveDefaultTo?.(options.resolveAccount(place))),
  };
}

/** For a channel whose accounts live under `accounts`, or at its top while there is only one. */
export function createScopedChannelConfigBase<Account>(options: BaseOptions<Account>): ChannelConfigBase<Account> {
  const { listAccountIds, resolveAccount, inspectAccount, defaultAccountId, allowTopLevel = true } = options;
  const placed = (place: AccountPlace) => ({
    ...options,
    cfg: place.cfg,
    accountId: normalizeAccountId(place.accountId),
  });
  return {
    listAccountIds,
    resolveAccount,
    inspectAccount,
    defaultAccountId,
    setAccountEnabled: (edit) =>
      setAccountEnabledInConfigSection({ ...placed(edit), allowTopLevel, enabled: edit.enabled }),
    deleteAccount: (edit) => deleteAccountFromConfigSection(placed(edit)),
  };
}

type TopLevelOptions<Account> = Pick<BaseOptions<Account>, "sectionKey" | "resolveAccount"> &
  Partial<BaseOptions<Account>> & { deleteMode?: "remove-section" | "clear-fields" };

/** For a channel with a single account. */
export function createTopLevelChannelConfigBase<Account>(
  options: TopLevelOptions<Account>,
): ChannelConfigBase<Account> {
  const { sectionKey, resolveAccount, inspectAccount } = options;
  const remainder = (cfg: Config): Fields | undefined =>
    options.deleteMode === "clear-fields" ? without(sectionOf(cfg, sectionKey), options.clearBaseFields) : undefined;
  return {
    listAccountIds: options.listAccountIds ?? (() => [DEFAULT_ACCOUNT_ID]),
    resolveAccount,
    inspectAccount,
    defaultAccountId: options.defaultAccountId ?? (() => DEFAULT_ACCOUNT_ID),
    setAccountEnabled: ({ cfg, enabled }) => setSetupChannelEnabled(cfg, sectionKey, enabled),
    deleteAccount: ({ cfg }) => withSection(cfg, sectionKey, remainder(cfg)),
  };
}

/** For a channel whose default account always lives at its top, with the others under `accounts`. */
export function createHybridChannelConfigBase<Account>(
  options: BaseOptions<Account> & { preserveSectionOnDefaultDelete?: boolean },
): ChannelConfigBase<Account> {
  const named = createScopedChannelConfigBase(options);
  const top = createTopLevelChannelConfigBase({ ...options, deleteMode: "clear-fields" });
  const holderOf = ({ accountId }: AccountPlace): ChannelConfigBase<Account> =>
    normalizeAccountId(accountId) === DEFAULT_ACCOUNT_ID ? top : named;
  return {
    ...named,
    setAccountEnabled: (edit) => holderOf(edit).setAccountEnabled(edit),
    deleteAccount: (edit) => (options.preserveSectionOnDefaultDelete ? holderOf(edit) : named).deleteAccount(edit),
  };
}

type AdapterOptions<Account> = AccessorOptions<Account> & { resolveAccessorAccount?(place: AccountPlace): Account };

export type AccountsAdapter<Account> = ChannelConfigBase<Account> & AccountAccessors;

function withAccessors<Account>(
  base: ChannelConfigBase<Account>,
  options: AdapterOptions<Account>,
): AccountsAdapter<Account> {
  const resolveAccount =
    options.resolveAccessorAccount ?? (({ cfg, accountId }) => base.resolveAccount(cfg, accountId));
  return { ...base, ...createScopedAccountConfigAccessors({ ...options, resolveAccount }) };
}

export const createScopedChannelConfigAdapter = <Account>(
  options: BaseOptions<Account> & AdapterOptions<Account>,
): AccountsAdapter<Account> => withAccessors(createScopedChannelConfigBase(options), options);

export const createTopLevelChannelConfigAdapter = <Account>(
  options: TopLevelOptions<Account> & AdapterOptions<Account>,
): AccountsAdapter<Account> => withAccessors(createTopLevelChannelConfigBase(options), options);

export const createHybridChannelConfigAdapter = <Account>(
  options: BaseOptions<Account> & AdapterOptions<Account> & { preserveSectionOnDefaultDelete?: boolean },
): AccountsAdapter<Account> => withAccessors(createHybridChannelConfigBase(options), options);

/** A setting of an account, else of its channel. */
export function accountSetting({ cfg, accountId }: AccountPlace, channel: string, key: string): unknown {
  const section = sectionOf(cfg, channel);
  return resolveAccountEntry(section?.accounts, normalizeAccountId(accountId))?.[key] ?? section?.[key];
}

export const resolveChannelConfigWrites = (place: AccountPlace & { channelId?: string | null }): boolean =>
  accountSetting(place, place.channelId ?? "", "configWrites") !== false;

/** The largest attachment that a channel takes, if it or the agents' defaults set one. */
export function resolveChannelMediaMaxBytes(
  options: AccountPlace & { resolveChannelLimitMb(place: { cfg: Config; accountId: string }): number | undefined },
): number | undefined {
  const own = options.resolveChannelLimitMb({ cfg: options.cfg, accountId: normalizeAccountId(options.accountId) });
  return Number(own || valueAt(options.cfg, ["agents", "defaults", "mediaMaxMb"])) * 1024 * 1024 || undefined;
}

export const isDangerousNameMatchingEnabled = (config?: Fields | null): boolean =>
  config?.dangerouslyAllowNameMatching === true;

export const resolveDangerousNameMatchingEnabled = (layers: {
  providerConfig?: Fields;
  accountConfig?: Fields;
}): boolean => isDangerousNameMatchingEnabled({ ...layers.providerConfig, ...layers.accountConfig });
