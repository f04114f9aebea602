import type { Config } from "../../config/setting.ts";
import { type Fields, isRecord } from "../../core/values.ts";
import { DEFAULT_ACCOUNT_ID } from "../accounts/account-id.ts";
import { sectionOf } from "../accounts/section.ts";
import { asNonArrayRecord } from "../values/records.ts";
import { normalizeOptionalString, uniqueStrings } from "../values/strings.ts";
import { coerceSecretRef, type SecretRef } from "./input.ts";

// How a channel tells a host which of its fields hold secret references. The gateway itself resolves every reference.

interface AccountEntry {
  accountId: string;
  account: Fields;
  enabled: boolean;
}

interface Surface {
  hasExplicitAccounts: boolean;
  channelEnabled: boolean;
  accounts: AccountEntry[];
}

interface Collector {
  defaults?: Record<string, string>;
  context: { assignments: { ref: SecretRef; path: string; apply(value: unknown): void }[] };
}

export const getChannelRecord = sectionOf;
export const hasOwnKey: (record: Fields, key: string) => boolean = Object.hasOwn;
export const isEnabledFlag = (entry: unknown): boolean => asNonArrayRecord(entry).enabled !== false;
export const normalizeSecretStringValue = (value: unknown): string => normalizeOptionalString(value) ?? "";

export function resolveChannelAccountSurface(channel: Fields): Surface {
  const named = Object.entries(asNonArrayRecord(channel.accounts));
  const channelEnabled = isEnabledFlag(channel);
  const accounts = (named.length > 0 ? named : [[DEFAULT_ACCOUNT_ID, channel] as const]).flatMap(
    ([accountId, account]) =>
      isRecord(account) ? [{ accountId, account, enabled: channelEnabled && isEnabledFlag(account) }] : [],
  );
  return { hasExplicitAccounts: named.length > 0, channelEnabled, accounts };
}

export function getChannelSurface(config: Config, channelKey: string): { channel: Fields; surface: Surface } | null {
  const channel = sectionOf(config, channelKey);
  return channel ? { channel, surface: resolveChannelAccountSurface(channel) } : null;
}

export function collectSecretInputAssignment(
  field: Collector & { value: unknown; path: string; active?: boolean; apply(value: unknown): void },
): void {
  const ref = coerceSecretRef(field.value, field.defaults);
  if (ref && field.active !== false) field.context.assignments.push({ ref, path: field.path, apply: field.apply });
}

interface ChannelField extends Collector {
  channelKey: string;
  field: string;
  channel: Fields;
  surface: Surface;
}

export function collectConditionalChannelFieldAssignments(
  spec: ChannelField & {
    topLevelActiveWithoutAccounts: boolean;
    topLevelInheritedAccountActive(entry: AccountEntry): boolean;
    accountActive(entry: AccountEntry): boolean;
  },
): void {
  const { field, surface } = spec;
  const collect = (holder: Fields, under: string, active: boolean): void => {
    const apply = (value: unknown): void => void Object.assign(holder, { [field]: value });
    const path = `channels.${spec.channelKey}.${under}${field}`;
    collectSecretInputAssignment({ ...spec, value: holder[field], path, active, apply });
  };
  if (!surface.hasExplicitAccounts) {
    collect(spec.channel, "", surface.channelEnabled && spec.topLevelActiveWithoutAccounts);
    return;
  }
  collect(spec.channel, "", surface.accounts.some(spec.topLevelInheritedAccountActive));
  for (const entry of surface.accounts)
    collect(entry.account, `accounts.${entry.accountId}.`, spec.accountActive(entry));
}

export function collectSimpleChannelFieldAssignments(spec: ChannelField): void {
  collectConditionalChannelFieldAssignments({
    ...spec,
    topLevelActiveWithoutAccounts: true,
    topLevelInheritedAccountActive: ({ account, enabled }) => enabled && !Object.hasOwn(account, spec.field),
    accountActive: ({ enabled }) => enabled,
  });
}

type Target = string | { path: string };

export function createChannelSecretTargetRegistryEntries(spec: {
  channelKey: string;
  account?: Target[];
  channel?: Target[];
}): Fields[] {
  const entries = (under: string, targets: Target[] = []): Fields[] =>
    targets.map((target) => {
      const id = `channels.${spec.channelKey}.${under}${typeof target === "string" ? target : target.path}`;
      return { id, targetType: id, pathPattern: id, secretShape: "secret_input", expectedResolvedValue: "string" };
    });
  return [...entries("accounts.*.", spec.account), ...entries("", spec.channel)];
}

export function createSimpleChannelSecretContract(spec: {
  channelKey: string;
  accountFields: string[];
  channelFields: string[];
}): {
  secretTargetRegistryEntries: Fields[];
  collectRuntimeConfigAssignments(collector: Collector & { config: Config }): void;
} {
  const { channelKey, accountFields: account, channelFields: channel } = spec;
  return {
    secretTargetRegistryEntries: createChannelSecretTargetRegistryEntries({ channelKey, account, channel }),
    collectRuntimeConfigAssignments(collector) {
      const found = getChannelSurface(collector.config, channelKey);
      if (!found) return;
      for (const field of uniqueStrings([...account, ...channel])) {
        collectSimpleChannelFieldAssignments({ ...collector, ...found, channelKey, field });
      }
    },
  };
}
