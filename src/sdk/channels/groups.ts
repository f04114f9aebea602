import { accountSection, type GroupRules } from "../../channels/settings.ts";
import type { Config } from "../../config/setting.ts";
import { valueAt } from "../../core/values.ts";
import type { AccountScope } from "./contract.ts";

export interface GroupScope extends AccountScope {
  channel: string;
  groupId?: string | null;
  groupIdCaseInsensitive?: boolean;
}

export interface ChannelGroupPolicy {
  allowlistEnabled: boolean;
  allowed: boolean;
  groupConfig?: GroupRules;
  defaultConfig?: GroupRules;
}

export const resolveChannelGroups = (
  cfg: Config,
  channel: string,
  accountId?: string | null,
): Record<string, GroupRules> | undefined =>
  accountSection(cfg, channel, accountId).groups as Record<string, GroupRules> | undefined;

export function resolveChannelGroupPolicy(scope: GroupScope & { hasGroupAllowFrom?: boolean }): ChannelGroupPolicy {
  const { groupPolicy, groups = {} } = accountSection(scope.cfg, scope.channel, scope.accountId);
  const entries = Object.entries(groups as Record<string, GroupRules>);
  const fold = (id: string): string => (scope.groupIdCaseInsensitive ? id.toLowerCase() : id);
  const [groupConfig, defaultConfig] = [scope.groupId?.trim() ?? "", "*"].map(
    (wanted) => entries.find(([id]) => fold(id) === fold(wanted))?.[1],
  );
  const allowlistEnabled = groupPolicy === "allowlist" || entries.length > 0;
  const isLeftToSenders = entries.length === 0 && scope.hasGroupAllowFrom === true;
  const allowed =
    groupPolicy !== "disabled" && (!allowlistEnabled || Boolean(groupConfig ?? defaultConfig) || isLeftToSenders);
  return { allowlistEnabled, allowed, groupConfig, defaultConfig };
}

export function resolveChannelGroupRequireMention(
  scope: GroupScope & { requireMentionOverride?: boolean; overrideOrder?: "before-config" | "after-config" },
): boolean {
  const { groupConfig, defaultConfig } = resolveChannelGroupPolicy(scope);
  const [configured, override] = [
    groupConfig?.requireMention ?? defaultConfig?.requireMention,
    scope.requireMentionOverride,
  ];
  return (scope.overrideOrder === "before-config" ? (override ?? configured) : (configured ?? override)) ?? true;
}

/** Where in the config the groups that apply to an account are written, for a message that tells what to change. */
export function resolveChannelGroupsConfigPath({ cfg, channel, accountId }: GroupScope): string {
  const own = ["channels", channel, "accounts", accountId ?? "", "groups"];
  return valueAt(cfg, own) ? own.join(".") : `channels.${channel}.groups`;
}

/** An account's `groups`, with `*` set apart as the defaults. */
export function buildChannelGroupsScopeTree(...account: Parameters<typeof resolveChannelGroups>): {
  defaults: unknown;
  scopes: object;
} {
  const { "*": defaults, ...scopes } = resolveChannelGroups(...account) ?? {};
  return { defaults, scopes };
}
