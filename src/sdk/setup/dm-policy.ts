import type { Config } from "../../config/setting.ts";
import type { Fields } from "../../core/values.ts";
import { DEFAULT_ACCOUNT_ID } from "../accounts/account-id.ts";
import type { AllowFrom } from "../accounts/config-adapters.ts";
import { resolveChannelDmAllowFrom, resolveChannelDmPolicy } from "../accounts/dm-access.ts";
import { patchChannelConfigForAccount, patchTopLevelChannelConfigSection } from "../accounts/edit.ts";
import { sectionOf } from "../accounts/section.ts";
import { normalizeUniqueStringEntries, splitSetupEntries } from "../values/strings.ts";

export const mergeAllowFromEntries = (current: AllowFrom | null | undefined, added: AllowFrom): string[] =>
  normalizeUniqueStringEntries([...(current ?? []), ...added]);

export const addWildcardAllowFrom = (allowFrom?: AllowFrom | null): string[] => mergeAllowFromEntries(allowFrom, ["*"]);

export const normalizeAllowFromEntries = (
  entries: AllowFrom,
  normalize: (entry: string) => string | null | undefined = String,
): string[] =>
  normalizeUniqueStringEntries(
    normalizeUniqueStringEntries(entries).map((entry) => (entry === "*" ? entry : (normalize(entry) ?? ""))),
  );

export interface ParsedEntries {
  entries: string[];
  error?: string;
}

export function parseSetupEntriesWithParser(
  text: string,
  parse: (entry: string) => { value: string } | { error: string },
): ParsedEntries {
  const results = splitSetupEntries(text).map((entry) => parse(entry));
  const failure = results.find((result) => "error" in result);
  if (failure) return { entries: [], error: failure.error };
  return { entries: normalizeAllowFromEntries(results.flatMap((result) => ("value" in result ? result.value : []))) };
}

interface TopLevel {
  channel: string;
  enabled?: boolean;
  getAllowFrom?(cfg: Config): AllowFrom | undefined;
}

type Edit<Change> = TopLevel & Change & { cfg: Config };

export const setTopLevelChannelAllowFrom = (edit: Edit<{ allowFrom: string[] }>): Config =>
  patchTopLevelChannelConfigSection({ ...edit, patch: { allowFrom: edit.allowFrom } });

export const setTopLevelChannelGroupPolicy = (edit: Edit<{ groupPolicy: string }>): Config =>
  patchTopLevelChannelConfigSection({ ...edit, patch: { groupPolicy: edit.groupPolicy } });

/** An open channel must list `*`. */
const dmPatch = (dmPolicy: string, allowFrom?: AllowFrom): Fields =>
  dmPolicy === "open" ? { dmPolicy, allowFrom: addWildcardAllowFrom(allowFrom) } : { dmPolicy };

export const topLevelAllowFrom = (cfg: Config, { channel, getAllowFrom }: TopLevel): AllowFrom =>
  getAllowFrom?.(cfg) ?? (sectionOf(cfg, channel)?.allowFrom as AllowFrom | undefined) ?? [];

export const setTopLevelChannelDmPolicyWithAllowFrom = (edit: Edit<{ dmPolicy: string }>): Config =>
  patchTopLevelChannelConfigSection({ ...edit, patch: dmPatch(edit.dmPolicy, topLevelAllowFrom(edit.cfg, edit)) });

type Setter<Value> = (cfg: Config, value: Value) => Config;

export const createTopLevelChannelAllowFromSetter =
  (place: TopLevel): Setter<string[]> =>
  (cfg, allowFrom) =>
    setTopLevelChannelAllowFrom({ ...place, cfg, allowFrom });

export const createTopLevelChannelGroupPolicySetter =
  (place: TopLevel): Setter<string> =>
  (cfg, groupPolicy) =>
    setTopLevelChannelGroupPolicy({ ...place, cfg, groupPolicy });

export const createTopLevelChannelDmPolicySetter =
  (place: TopLevel): Setter<string> =>
  (cfg, dmPolicy) =>
    setTopLevelChannelDmPolicyWithAllowFrom({ ...place, cfg, dmPolicy });

/** The step of a wizard that asks who may write to a single-account channel. */
export const createTopLevelChannelDmPolicy = (step: TopLevel & Fields): Fields => ({
  ...step,
  setPolicy: createTopLevelChannelDmPolicySetter(step),
});

interface DmContext {
  cfg: Config;
  requestedAccountId?: string;
  account: { accountId: string; config: { dmPolicy?: string; allowFrom?: AllowFrom } };
}

/** The same step for a channel with accounts. */
export function createChannelDmPolicy(step: {
  channel: string;
  label: string;
  policyPath?: string;
  allowFromPath?: string;
  resolveAccount(cfg: Config, accountId?: string): DmContext["account"];
  resolveConfigKeys?(context: DmContext): Fields;
  resolveAllowFrom?(context: DmContext & { policy: string }): AllowFrom | undefined;
  buildPatch?(context: DmContext & { policy: string; allowFrom?: unknown }): Fields;
  applyPatch?(context: DmContext & { patch: Fields }): Config;
}): Fields {
  const { channel, policyPath = "dmPolicy", allowFromPath = "allowFrom" } = step;
  const keysOf = (accountId: string): Fields => {
    const under = `channels.${channel}${accountId === DEFAULT_ACCOUNT_ID ? "" : `.accounts.${accountId}`}`;
    return { policyKey: `${under}.${policyPath}`, allowFromKey: `${under}.${allowFromPath}` };
  };
  const contextOf = (cfg: Config, id?: string): DmContext => ({
    cfg,
    requestedAccountId: id,
    account: step.resolveAccount(cfg, id),
  });
  return {
    ...keysOf(DEFAULT_ACCOUNT_ID),
    ...step,
    resolveConfigKeys: (cfg: Config, id?: string) =>
      step.resolveConfigKeys?.(contextOf(cfg, id)) ?? keysOf(step.resolveAccount(cfg, id).accountId),
    getCurrent: (cfg: Config, id?: string) => step.resolveAccount(cfg, id).config.dmPolicy ?? "pairing",
    setPolicy(cfg: Config, policy: string, id?: string): Config {
      const context = { ...contextOf(cfg, id), policy };
      const { accountId, config } = context.account;
      const allowFrom = step.resolveAllowFrom
        ? step.resolveAllowFrom(context)
        : dmPatch(policy, config.allowFrom).allowFrom;
      const patch = step.buildPatch?.({ ...context, allowFrom }) ?? {
        dmPolicy: policy,
        ...(allowFrom ? { allowFrom } : {}),
      };
      return (
        step.applyPatch?.({ ...context, patch }) ?? patchChannelConfigForAccount({ cfg, channel, accountId, patch })
      );
    },
  };
}

/** The same step, for a channel that may still keep its policy and senders under `dm`. */
export const createLegacyCompatChannelDmPolicy = (step: { channel: string; label: string }): Fields =>
  createChannelDmPolicy({
    ...step,
    resolveAccount(cfg, accountId = DEFAULT_ACCOUNT_ID) {
      const parent = sectionOf(cfg, step.channel);
      const layers = { parent, account: parent?.accounts?.[accountId] };
      return {
        accountId,
        config: { dmPolicy: resolveChannelDmPolicy(layers), allowFrom: resolveChannelDmAllowFrom(layers) },
      };
    },
  });
