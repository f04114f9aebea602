import type { Config } from "../../config/setting.ts";
import { type Fields, valueAt } from "../../core/values.ts";
import { type GroupScope, resolveChannelGroupPolicy } from "../channels/groups.ts";
import { createDedupeCache } from "../values/recent.ts";

export type GroupPolicy = "open" | "allowlist" | "disabled";

export const GROUP_POLICY_BLOCKED_LABEL = {
  group: "group messages",
  guild: "guild messages",
  room: "room messages",
  channel: "channel messages",
  space: "space messages",
} as const;

export const resolveDefaultGroupPolicy = (cfg: Config): GroupPolicy | undefined =>
  valueAt(cfg, ["channels", "defaults", "groupPolicy"]) as GroupPolicy | undefined;

interface PolicySources {
  providerConfigPresent: boolean;
  groupPolicy?: GroupPolicy;
  defaultGroupPolicy?: GroupPolicy;
}

export type PolicyResolver = (sources: PolicySources) => {
  groupPolicy: GroupPolicy;
  providerMissingFallbackApplied: boolean;
};

/** A channel that has no config at all admits no group. */
const policyOr =
  (usual: GroupPolicy): PolicyResolver =>
  ({ providerConfigPresent, groupPolicy, defaultGroupPolicy = usual }) => ({
    groupPolicy: groupPolicy ?? (providerConfigPresent ? defaultGroupPolicy : "allowlist"),
    providerMissingFallbackApplied: !providerConfigPresent && groupPolicy === undefined,
  });

export const resolveOpenProviderRuntimeGroupPolicy = policyOr("open");
export const resolveAllowlistProviderRuntimeGroupPolicy = policyOr("allowlist");

const warned = createDedupeCache({ ttlMs: 0, maxSize: 1000 });

export function warnMissingProviderGroupPolicyFallbackOnce(warning: {
  providerMissingFallbackApplied: boolean;
  providerKey: string;
  accountId?: string;
  blockedLabel?: string;
  log(message: string): void;
}): boolean {
  const { providerKey, blockedLabel = GROUP_POLICY_BLOCKED_LABEL.group } = warning;
  if (!warning.providerMissingFallbackApplied || warned.check(`${providerKey} ${warning.accountId}`)) return false;
  warning.log(`The config has no channels.${providerKey}, so ${blockedLabel} are ignored until it sets groupPolicy.`);
  return true;
}

interface Verdict {
  allowed: boolean;
  groupPolicy: GroupPolicy;
  reason: string;
}

/** Allowed, unless the policy is `disabled` or one of the named objections holds. */
function verdict(groupPolicy: GroupPolicy, objections: Record<string, boolean | undefined>): Verdict {
  const reason = groupPolicy === "disabled" ? "disabled" : Object.keys(objections).find((name) => objections[name]);
  return { allowed: !reason, groupPolicy, reason: reason ?? "allowed" };
}

export function evaluateMatchedGroupAccessForPolicy(facts: {
  groupPolicy: GroupPolicy;
  allowlistConfigured: boolean;
  allowlistMatched: boolean;
  requireMatchInput?: boolean;
  hasMatchInput?: boolean;
}): Verdict {
  if (facts.groupPolicy === "open") return verdict("open", {});
  return verdict(facts.groupPolicy, {
    missing_match_input: facts.requireMatchInput && !facts.hasMatchInput,
    empty_allowlist: !facts.allowlistConfigured,
    not_allowlisted: !facts.allowlistMatched,
  });
}

export function evaluateGroupRouteAccessForPolicy(facts: {
  groupPolicy: GroupPolicy;
  routeAllowlistConfigured: boolean;
  routeMatched: boolean;
  routeEnabled?: boolean;
}): Verdict {
  const needsList = facts.groupPolicy !== "open";
  return verdict(facts.groupPolicy, {
    route_disabled: facts.routeMatched && facts.routeEnabled === false,
    empty_allowlist: needsList && !facts.routeAllowlistConfigured,
    route_not_allowlisted: needsList && !facts.routeMatched,
  });
}

interface GroupSender {
  groupAllowFrom: string[];
  senderId: string;
  isSenderAllowed(senderId: string, allowFrom: string[]): boolean;
}

type SenderVerdict = Verdict & { providerMissingFallbackApplied: boolean };

export function evaluateSenderGroupAccessForPolicy(
  facts: GroupSender & { groupPolicy: GroupPolicy; providerMissingFallbackApplied?: boolean },
): SenderVerdict {
  const { groupPolicy, groupAllowFrom, providerMissingFallbackApplied = false } = facts;
  const needsList = groupPolicy !== "open";
  const objections = {
    empty_allowlist: needsList && groupAllowFrom.length === 0,
    sender_not_allowlisted: needsList && !facts.isSenderAllowed(facts.senderId, groupAllowFrom),
  };
  return { ...verdict(groupPolicy, objections), providerMissingFallbackApplied };
}

export function evaluateSenderGroupAccess(
  facts: GroupSender & PolicySources & { configuredGroupPolicy?: GroupPolicy },
): SenderVerdict {
  const policy = resolveOpenProviderRuntimeGroupPolicy({ ...facts, groupPolicy: facts.configuredGroupPolicy });
  return evaluateSenderGroupAccessForPolicy({ ...facts, ...policy });
}

export function resolveSenderScopedGroupPolicy(facts: {
  groupPolicy: GroupPolicy;
  groupAllowFrom: string[];
}): GroupPolicy {
  if (facts.groupPolicy === "disabled") return "disabled";
  return facts.groupAllowFrom.length > 0 ? "allowlist" : "open";
}

type Sender = Partial<Record<"senderId" | "senderE164" | "senderUsername" | "senderName", string | null>>;

interface ScopeNode {
  requireMention?: boolean;
  tools?: Fields;
  toolsBySender?: Record<string, Fields | undefined>;
}

/** The tool policy for a sender. A key is `id:`, `e164:`, `username:` or `name:` and a value, a bare id, or `*`. */
export function resolveToolsBySender(sender: Sender & Pick<ScopeNode, "toolsBySender">): Fields | undefined {
  const fold = (key: string): string =>
    key
      .trim()
      .toLowerCase()
      .replace(/^(\w+:)?@/, "$1");
  const policies = new Map(Object.entries(sender.toolsBySender ?? {}).map(([key, policy]) => [fold(key), policy]));
  const { senderId: id, senderE164: e164, senderUsername: username, senderName: name } = sender;
  const typed = Object.entries({ id, e164, username, name }).flatMap(([kind, value]) =>
    value ? `${kind}:${value}` : [],
  );
  // A bare id must not be able to pose as a key of another kind.
  const bare = id && !/^(e164|username|name|id):/i.test(id) ? [id] : [];
  return [...bare, ...typed, "*"].map((key) => policies.get(fold(key))).find(Boolean);
}

/** The first value that a node has, from the most specific node to the least. */
const firstOf = <Value>(
  nodes: (ScopeNode | undefined)[],
  read: (node: ScopeNode) => Value | undefined,
): Value | undefined => nodes.map((node) => node && read(node)).find((value) => value !== undefined);

const toolsIn = (nodes: (ScopeNode | undefined)[], sender: Sender): Fields | undefined =>
  firstOf(nodes, ({ toolsBySender, tools }) => resolveToolsBySender({ ...sender, toolsBySender }) ?? tools);

export function resolveChannelGroupToolsPolicy(scope: GroupScope & Sender): Fields | undefined {
  const { groupConfig, defaultConfig } = resolveChannelGroupPolicy(scope);
  return toolsIn([groupConfig, defaultConfig] as (ScopeNode | undefined)[], scope);
}

interface ScopePath {
  tree: { defaults?: ScopeNode; scopes: Record<string, ScopeNode> };
  /** Keys of `scopes`, from the widest to the narrowest. */
  path: string[];
}

const scopesOn = ({ tree, path }: ScopePath): ScopeNode[] =>
  path.toReversed().flatMap((key) => (valueAt(tree.scopes, [key]) as ScopeNode | undefined) ?? []);

export const resolveScopeToolsPolicy = (scope: ScopePath & Sender): Fields | undefined =>
  toolsIn([...scopesOn(scope), scope.tree.defaults], scope);

export function resolveScopeRequireMention(
  scope: ScopePath & {
    requireMentionOverride?: boolean;
    overrideOrder?: string;
    configuredScopeDefaultsToNoMention?: boolean;
  },
): boolean {
  const scopes = scopesOn(scope);
  const configured = firstOf([...scopes, scope.tree.defaults], (node) => node.requireMention);
  const override = scope.requireMentionOverride;
  const chosen = scope.overrideOrder === "before-config" ? (override ?? configured) : (configured ?? override);
  return chosen ?? !(scope.configuredScopeDefaultsToNoMention && scopes.length > 0);
}
