import { listOf, valueAt } from "../../core/values.ts";
import {
  type EffectiveLists,
  resolveDmGroupAccessDecision,
  resolveEffectiveAllowFromLists,
} from "../access/senders.ts";
import type { AllowFrom } from "../accounts/config-adapters.ts";
import { resolveControlCommandGate } from "../channels/command-gate.ts";
import { readChannelAllowFromStore } from "../host/pairing.ts";
import { normalizeStringEntries } from "../values/strings.ts";
import type { IngressAccess, IngressMessage, IngressRoute } from "./facts.ts";
import { defineStableChannelIngressIdentity, type StableIdentity, senderMatcher } from "./identity.ts";
import { resolveInboundMentionDecision } from "./mentions.ts";

const NO_COMMAND = { requested: false, authorized: false, shouldBlockControlCommand: false, reasonCode: "no_command" };

type IsListed = (list: AllowFrom | null | undefined) => boolean;

/** Decides whether a message is answered: by its room, its sender, the command in it, and whether it is addressed to us. */
export async function resolveChannelMessageIngress(given: IngressMessage): Promise<IngressAccess> {
  const message = { ...given.policy, ...given, dmPolicy: given.dmPolicy ?? given.policy?.dmPolicy ?? "pairing" };
  const isGroup = message.conversation.kind !== "direct";
  const isListed = listMatcher(message, isGroup);
  const lists = resolveEffectiveAllowFromLists({
    ...message,
    storeAllowFrom: isGroup ? [] : await pairedSenders(message),
  });
  const routes = listOf(message.route).filter(({ configured }) => configured !== false);

  const blockedRoute = routes.find((route) => isRouteBlocked(route, lists));
  const sender = blockedRoute
    ? { decision: "block", reasonCode: "route_blocked" }
    : decideSender(message, { ...lists, effectiveGroupAllowFrom: groupSenders(routes, lists) }, isListed);
  const isAdmitted = sender.decision === "allow";
  const command = isAdmitted ? decideCommand(message, lists, isGroup, isListed) : NO_COMMAND;
  const isEventAllowed = authorizesEvent(message, command.authorized);
  const ran = isAdmitted && isEventAllowed && !command.shouldBlockControlCommand;
  const { mentionFacts: facts, activation } = message;
  const policy = activation && {
    ...(message.command || {}),
    ...activation,
    isGroup,
    commandAuthorized: command.authorized,
  };
  const mention = ran && facts && policy ? resolveInboundMentionDecision({ facts, policy }) : { shouldSkip: false };

  const refusals = [
    !isAdmitted && sender.reasonCode,
    command.shouldBlockControlCommand && command.reasonCode,
    !isEventAllowed && "event_unauthorized",
  ];
  const reasonCode = refusals.find(Boolean) || (mention.shouldSkip ? "activation_skipped" : "activation_allowed");
  const ingress: IngressAccess["ingress"] = ran
    ? { admission: mention.shouldSkip ? "skip" : "dispatch", decision: "allow", reasonCode }
    : {
        ...(sender.decision === "pairing"
          ? { admission: "pairing-required", decision: "pairing" }
          : { admission: "drop", decision: "block" }),
        reasonCode,
      };
  const refusingRoute =
    blockedRoute ?? routes.find((route) => !isAdmitted && route.senderPolicy === "replace" && route.blockReason);
  return {
    ingress,
    senderAccess: { ...sender, ...lists, allowed: isAdmitted },
    routeAccess: {
      allowed: !refusingRoute,
      reasonCode: refusingRoute ? sender.reasonCode : "allowed",
      reason: refusingRoute?.blockReason,
    },
    commandAccess: command,
    activationAccess: { ...mention, ran, allowed: ran && !mention.shouldSkip, reasonCode },
  };
}

/** An entry `accessGroup:NAME` stands for the members that the config lists under that name. */
function listMatcher(message: IngressMessage, isGroup: boolean): IsListed {
  const least =
    message.minIdentifierAuthentication ?? (message.mutableIdentifierMatching === "enabled" ? "mutable" : "asserted");
  const matches = senderMatcher(message.identity, message.subject, least, isGroup ? "group" : "dm");
  const expand = (entry: string): string[] => {
    const name = /^accessGroup:(.*)/.exec(entry)?.[1]?.trim();
    if (name === undefined) return [entry];
    const members = valueAt(message.accessGroups ?? message.cfg?.accessGroups, [name, "members"]);
    return normalizeStringEntries(["*", message.channelId].flatMap((key) => valueAt(members, [key]) ?? []));
  };
  return (list) => normalizeStringEntries(list).flatMap(expand).some(matches);
}

async function pairedSenders(message: IngressMessage & { dmPolicy: string }): Promise<AllowFrom | null | undefined> {
  const { channelId, accountId, dmPolicy } = message;
  if (dmPolicy !== "pairing") return [];
  if (message.readStoreAllowFrom) return message.readStoreAllowFrom({ channelId, accountId, dmPolicy });
  return message.useDefaultPairingStore ? readChannelAllowFromStore(channelId, undefined, accountId) : [];
}

function sendersOf(
  { senderAllowFrom, senderAllowFromSource: source }: IngressRoute,
  lists: EffectiveLists,
): string[] | undefined {
  if (senderAllowFrom) return normalizeStringEntries(senderAllowFrom);
  return source && (source === "effective-dm" ? lists.effectiveAllowFrom : lists.effectiveGroupAllowFrom);
}

const isRouteBlocked = (route: IngressRoute, lists: EffectiveLists): boolean =>
  route.enabled === false ||
  route.allowed === false ||
  (route.senderPolicy === "deny-when-empty" && !sendersOf(route, lists)?.length);

function groupSenders(routes: IngressRoute[], lists: EffectiveLists): string[] {
  let senders = lists.effectiveGroupAllowFrom;
  for (const route of routes) {
    const own = sendersOf(route, lists);
    if (own) senders = (route.senderPolicy ?? "inherit") === "inherit" ? senders.concat(own) : own;
  }
  return senders;
}

function decideSender(
  message: IngressMessage,
  lists: EffectiveLists,
  isListed: IsListed,
): { decision: string; reasonCode: string } {
  const { dmPolicy, groupPolicy = "disabled", event: { authMode = "inbound", mayPair = true } = {} } = message;
  const { decision, reasonCode } = resolveDmGroupAccessDecision({
    ...lists,
    isGroup: message.conversation.kind !== "direct",
    // Here even an open channel admits only whom its list names, which `*` makes everyone.
    dmPolicy: dmPolicy === "open" && !isListed(lists.effectiveAllowFrom) ? "allowlist" : dmPolicy,
    groupPolicy,
    isSenderAllowed: isListed,
  });
  if (decision !== "allow" && authMode !== "inbound") return { decision: "allow", reasonCode: "sender_not_required" };
  return decision === "pairing" && !mayPair
    ? { decision: "block", reasonCode: "event_pairing_not_allowed" }
    : { decision, reasonCode };
}

function decideCommand(
  message: IngressMessage,
  lists: EffectiveLists,
  isGroup: boolean,
  isListed: IsListed,
): IngressAccess["commandAccess"] {
  const { command } = message;
  if (!command) return NO_COMMAND;
  const inGroup = command.groupOwnerAllowFrom === "none" ? [] : message.allowFrom;
  const owners = command.commandOwnerAllowFrom ?? (isGroup ? inGroup : lists.effectiveAllowFrom);
  const members = isGroup || command.directGroupAllowFrom === "effective" ? lists.effectiveGroupAllowFrom : [];
  const { useAccessGroups = true, allowTextCommands = false, hasControlCommand = true } = command;
  const authorizers = [owners, members].map((list) => ({ configured: Boolean(list?.length), allowed: isListed(list) }));
  const gate = resolveControlCommandGate({
    ...command,
    useAccessGroups,
    allowTextCommands,
    hasControlCommand,
    authorizers,
  });
  const reasonCode = gate.shouldBlock ? "control_command_unauthorized" : "command_authorized";
  return {
    requested: true,
    authorized: gate.commandAuthorized,
    shouldBlockControlCommand: gate.shouldBlock,
    reasonCode,
  };
}

function authorizesEvent({ event, subject }: IngressMessage, isCommandAuthorized: boolean): boolean {
  if (event?.authMode === "command") return isCommandAuthorized;
  if (event?.authMode !== "origin-subject") return true;
  const origin = event.originSubject?.stableId;
  return Boolean(origin) && String(origin) === String(subject.stableId);
}

export const resolveStableChannelMessageIngress = (
  message: Omit<IngressMessage, "identity"> & { identity?: StableIdentity },
): Promise<IngressAccess> =>
  resolveChannelMessageIngress({ ...message, identity: defineStableChannelIngressIdentity(message.identity) });

type Resolve = (message: Partial<IngressMessage>) => Promise<IngressAccess>;

/** The same decision, for an account whose identity and defaults are given once. */
export function createChannelIngressResolver(
  account: Partial<IngressMessage> & { defaultDmPolicy?: string; defaultGroupPolicy?: string },
): Record<"message" | "command" | "event", Resolve> {
  const resolver =
    (event: IngressMessage["event"]): Resolve =>
    (message) =>
      resolveChannelMessageIngress({
        ...account,
        ...message,
        dmPolicy: message.dmPolicy ?? account.defaultDmPolicy,
        groupPolicy: message.groupPolicy ?? account.defaultGroupPolicy,
        event: { ...event, ...message.event },
      } as IngressMessage);
  return {
    message: resolver({}),
    command: resolver({ authMode: "command", mayPair: false }),
    event: resolver({ mayPair: false }),
  };
}
