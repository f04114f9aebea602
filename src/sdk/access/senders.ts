import type { Config } from "../../config/setting.ts";
import { valueAt } from "../../core/values.ts";
import type { AllowFrom } from "../accounts/config-adapters.ts";
import type { CommandAuthorizers } from "../channels/command-gate.ts";
import { normalizeStringEntries } from "../values/strings.ts";
import { evaluateMatchedGroupAccessForPolicy } from "./group-policy.ts";

export const DM_GROUP_ACCESS_REASON = {
  GROUP_POLICY_ALLOWED: "group_policy_allowed",
  GROUP_POLICY_DISABLED: "group_policy_disabled",
  GROUP_POLICY_EMPTY_ALLOWLIST: "group_policy_empty_allowlist",
  GROUP_POLICY_NOT_ALLOWLISTED: "group_policy_not_allowlisted",
  DM_POLICY_OPEN: "dm_policy_open",
  DM_POLICY_DISABLED: "dm_policy_disabled",
  DM_POLICY_ALLOWLISTED: "dm_policy_allowlisted",
  DM_POLICY_PAIRING_REQUIRED: "dm_policy_pairing_required",
  DM_POLICY_NOT_ALLOWLISTED: "dm_policy_not_allowlisted",
} as const;

interface Lists {
  allowFrom?: AllowFrom | null;
  groupAllowFrom?: AllowFrom | null;
  /** The senders who paired. */
  storeAllowFrom?: AllowFrom | null;
  dmPolicy?: string | null;
  groupAllowFromFallbackToAllowFrom?: boolean | null;
}

export interface EffectiveLists {
  effectiveAllowFrom: string[];
  effectiveGroupAllowFrom: string[];
}

/** Pairing admits a sender to direct chats, and never to groups. */
export function resolveEffectiveAllowFromLists(lists: Lists): EffectiveLists {
  const [direct, group] = [normalizeStringEntries(lists.allowFrom), normalizeStringEntries(lists.groupAllowFrom)];
  const paired = lists.dmPolicy === "allowlist" ? [] : normalizeStringEntries(lists.storeAllowFrom);
  const fallsBack = group.length === 0 && lists.groupAllowFromFallbackToAllowFrom !== false;
  return { effectiveAllowFrom: [...direct, ...paired], effectiveGroupAllowFrom: fallsBack ? direct : group };
}

export interface AccessDecision {
  decision: "allow" | "block" | "pairing";
  reasonCode: string;
  reason: string;
}

interface Chat {
  isGroup: boolean;
  dmPolicy?: string | null;
  groupPolicy?: string | null;
  isSenderAllowed(allowFrom: string[]): boolean;
}

export function resolveDmGroupAccessDecision(chat: Chat & EffectiveLists): AccessDecision {
  if (chat.isGroup) {
    const groupPolicy = chat.groupPolicy === "open" || chat.groupPolicy === "disabled" ? chat.groupPolicy : "allowlist";
    const list = chat.effectiveGroupAllowFrom;
    const facts = {
      groupPolicy,
      allowlistConfigured: list.length > 0,
      allowlistMatched: chat.isSenderAllowed(list),
    } as const;
    const { allowed, reason } = evaluateMatchedGroupAccessForPolicy(facts);
    const why = allowed || groupPolicy === "disabled" ? "" : ` (${reason.replace("_", " ")})`;
    return {
      decision: allowed ? "allow" : "block",
      reasonCode: `group_policy_${reason}`,
      reason: `groupPolicy=${groupPolicy}${why}`,
    };
  }
  const policy = chat.dmPolicy ?? "pairing";
  const decide = (decision: AccessDecision["decision"], code: string, why = ""): AccessDecision => ({
    decision,
    reasonCode: `dm_policy_${code}`,
    reason: `dmPolicy=${policy}${why}`,
  });
  if (policy === "disabled" || policy === "open") return decide(policy === "open" ? "allow" : "block", policy);
  if (chat.isSenderAllowed(chat.effectiveAllowFrom)) return decide("allow", "allowlisted", " (allowlisted)");
  const why = " (not allowlisted)";
  return policy === "pairing" ? decide("pairing", "pairing_required", why) : decide("block", "not_allowlisted", why);
}

export function resolveDmGroupAccessWithLists(chat: Chat & Lists): AccessDecision & EffectiveLists {
  const lists = resolveEffectiveAllowFromLists(chat);
  return { ...resolveDmGroupAccessDecision({ ...chat, ...lists }), ...lists };
}

export interface CommandRuntime {
  shouldComputeCommandAuthorized(text: string, cfg: Config): boolean;
  resolveCommandAuthorizedFromAuthorizers(authorizers: CommandAuthorizers): boolean;
}

interface CommandSender {
  cfg: Config;
  rawBody: string;
  isGroup: boolean;
  dmPolicy: string;
  configuredAllowFrom: string[];
  configuredGroupAllowFrom?: string[];
  senderId: string;
  isSenderAllowed(senderId: string, allowFrom: string[]): boolean;
  readAllowFromStore(): Promise<string[]>;
}

interface CommandAuthorization extends EffectiveLists {
  shouldComputeAuth: boolean;
  senderAllowedForCommands: boolean;
  /** Absent when the message is not a command. */
  commandAuthorized?: boolean;
}

export async function resolveSenderCommandAuthorization(
  sender: CommandSender & CommandRuntime,
): Promise<CommandAuthorization> {
  const { cfg, isGroup, dmPolicy } = sender;
  const lists = resolveEffectiveAllowFromLists({
    allowFrom: sender.configuredAllowFrom,
    groupAllowFrom: sender.configuredGroupAllowFrom,
    storeAllowFrom: isGroup || dmPolicy === "allowlist" ? [] : await sender.readAllowFromStore(),
  });
  const check = (list: string[]) => ({
    configured: list.length > 0,
    allowed: sender.isSenderAllowed(sender.senderId, list),
  });
  const [direct, group] = [check(lists.effectiveAllowFrom), check(lists.effectiveGroupAllowFrom)];
  const shouldComputeAuth = sender.shouldComputeCommandAuthorized(sender.rawBody, cfg);
  const useAccessGroups = valueAt(cfg, ["commands", "useAccessGroups"]) !== false;
  const commandAuthorized = shouldComputeAuth
    ? sender.resolveCommandAuthorizedFromAuthorizers({ useAccessGroups, authorizers: [direct, group] })
    : undefined;
  return {
    ...lists,
    shouldComputeAuth,
    senderAllowedForCommands: (isGroup ? group : direct).allowed,
    commandAuthorized,
  };
}

export const resolveSenderCommandAuthorizationWithRuntime = (
  sender: CommandSender & { runtime: CommandRuntime },
): Promise<CommandAuthorization> => resolveSenderCommandAuthorization({ ...sender, ...sender.runtime });

export function resolveDirectDmAuthorizationOutcome(chat: {
  isGroup: boolean;
  dmPolicy: string;
  senderAllowedForCommands: boolean;
}): "allowed" | "disabled" | "unauthorized" {
  if (chat.isGroup || chat.dmPolicy === "open") return "allowed";
  if (chat.dmPolicy === "disabled") return "disabled";
  return chat.senderAllowedForCommands ? "allowed" : "unauthorized";
}

/** Whether to show the model a quoted or earlier message of someone who is not admitted. */
export function evaluateSupplementalContextVisibility(context: {
  mode: string;
  kind: string;
  senderAllowed: boolean;
}): {
  include: boolean;
  reason: string;
} {
  if (context.mode === "all") return { include: true, reason: "mode_all" };
  if (context.senderAllowed) return { include: true, reason: "sender_allowed" };
  const include = context.mode === "allowlist_quote" && context.kind === "quote";
  return { include, reason: include ? "quote_override" : "blocked" };
}

export function filterSupplementalContextItems<Item>(context: {
  items: readonly Item[];
  mode: string;
  kind: string;
  isSenderAllowed(item: Item): boolean;
}): { items: Item[]; omitted: number } {
  const items = context.items.filter(
    (item) =>
      evaluateSupplementalContextVisibility({ ...context, senderAllowed: context.isSenderAllowed(item) }).include,
  );
  return { items, omitted: context.items.length - items.length };
}

export const mergeDmAllowFromSources = (lists: Lists): string[] =>
  resolveEffectiveAllowFromLists(lists).effectiveAllowFrom;

export const resolveGroupAllowFromSources = (lists: Lists & { fallbackToAllowFrom?: boolean }): string[] =>
  resolveEffectiveAllowFromLists({ ...lists, groupAllowFromFallbackToAllowFrom: lists.fallbackToAllowFrom })
    .effectiveGroupAllowFrom;

export const shouldIncludeSupplementalContext = (
  context: Parameters<typeof evaluateSupplementalContextVisibility>[0],
): boolean => evaluateSupplementalContextVisibility(context).include;

/** Whether the author of a quoted message may be heard. Only a group's allow list can say no. */
export const resolveInboundSupplementalSenderAllowed = (chat: {
  isGroup: boolean;
  groupPolicy: string;
  allowFrom: string[];
  isSenderAllowed(allowFrom: string[]): boolean;
}): boolean => !chat.isGroup || chat.groupPolicy !== "allowlist" || chat.isSenderAllowed(chat.allowFrom);
