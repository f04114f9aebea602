import { findCommand } from "../agent/commands.ts";
import { isApprover } from "../approvals/approvers.ts";
import type { Config } from "../config/setting.ts";
import type { Conversation } from "../core/caller.ts";
import { memoize } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { withoutChannel } from "./channel.ts";
import { callChannel, type Line } from "./find.ts";
import { isPaired } from "./pairing.ts";
import { groupRulesOf, messageSettings, POLICIES } from "./settings.ts";

export interface Visitor {
  conversation: Conversation;
  text: string;
  /** Other names by which an allow list may know the sender. */
  senderAliases?: string[];
  /** Absent when the platform cannot tell. */
  wasMentioned?: boolean;
}

export type Verdict =
  | { kind: "admit"; isAuthorized: boolean }
  | { kind: "pair" }
  /** `reason` names the setting that would let them in. Talk that was not meant for us needs none. */
  | { kind: "refuse"; reason?: string };

const refuse = (reason?: string): Verdict => ({ kind: "refuse", reason });

/** Lists are read once for each version of the config, which is also how long a line lives. */
const normalizedLists = memoize((line: Line) =>
  memoize(async (entries: string[]) => {
    const { channel } = line;
    const ids = entries.map((entry) => withoutChannel(channel.id, entry));
    return new Set((await callChannel(line, "normalizeAllowEntry", () => channel.normalizeIds?.(ids))) ?? ids);
  }),
);

const NOBODY: string[] = [];

const allowFromOf = ({ account, settings }: Line): string[] => account.allowFrom ?? settings.allowFrom ?? NOBODY;

async function isListed(line: Line, entries: string[], names: string[]): Promise<boolean> {
  const listed = await normalizedLists(line)(entries);
  if (names.some((name) => listed.has(name))) return true;
  const { normalizeIds } = line.channel;
  if (!normalizeIds || listed.size === 0) return false;
  return (await callChannel(line, "normalizeAllowEntry", () => normalizeIds(names))).some((name) => listed.has(name));
}

/** Whether this very person was let in, by name or by pairing. A wildcard or an open door does not count. */
export async function isKnownSender(host: Host, line: Line, senderId: string): Promise<boolean> {
  const sender = { channel: line.channel.id, accountId: line.account.id, senderId };
  return senderId !== "*" && ((await isListed(line, allowFromOf(line), [senderId])) || isPaired(host, sender));
}

/** Decides whether a message is heard. Whatever is unknown or misspelt in the settings keeps people out. */
export async function admit(host: Host, line: Line, visitor: Visitor): Promise<Verdict> {
  const { conversation, senderAliases = [] } = visitor;
  const { channel, account, settings, scope } = line;
  if (!account.enabled || account.error) return refuse(account.error ?? "the account is disabled");
  const senderId = conversation.senderId ?? "";
  const isOn = (list: string[]): Promise<boolean> => isListed(line, list, ["*", senderId, ...senderAliases]);
  const hasPaired = (): Promise<boolean> => isPaired(host, { channel: channel.id, accountId: account.id, senderId });
  const checked = (key: keyof typeof POLICIES, policy: string): string => {
    const known = POLICIES[key];
    if (!known.includes(policy))
      scope.warn(
        `channels.${channel.id}.${key} is "${policy}", so nobody is admitted. Use one of: ${known.join(", ")}.`,
      );
    return known.includes(policy) ? policy : "disabled";
  };

  if (conversation.chatType === "direct") {
    const policy = checked("dmPolicy", account.dmPolicy ?? settings.dmPolicy ?? "pairing");
    if (policy === "disabled") return refuse("dmPolicy is disabled");
    const isAllowed =
      policy === "open" || (await isOn(allowFromOf(line))) || (policy === "pairing" && (await hasPaired()));
    if (isAllowed || isAnswerOfApprover(host, visitor)) return { kind: "admit", isAuthorized: true };
    return policy === "pairing" && senderId ? { kind: "pair" } : refuse("the sender is not in allowFrom");
  }

  const listed = groupRulesOf(settings, conversation);
  const rules = listed ?? {};
  const policy = checked("groupPolicy", rules.groupPolicy ?? settings.groupPolicy ?? "allowlist");
  const needsMention = rules.requireMention ?? settings.requireMention ?? true;
  const isAddressed =
    !needsMention || visitor.wasMentioned !== false || matchesMention(host.config.current, visitor.text);
  const isCommand = findCommand(host, visitor.text) !== undefined;
  if (!isAddressed && !isCommand) return refuse();
  if (policy === "disabled" || rules.enabled === false) return refuse("this group or topic is disabled");
  if (policy === "allowlist" && !listed && Object.keys(settings.groups ?? {}).length > 0)
    return refuse("the chat is not in groups");

  const members = rules.allowFrom ?? settings.groupAllowFrom;
  // Pairing admits a person to a private chat. It counts in a group only once the operator has named that group.
  const isAuthorized =
    (await isOn(members ?? allowFromOf(line))) || (!members && listed !== undefined && (await hasPaired()));
  if (isAuthorized || (policy === "open" && isAddressed)) return { kind: "admit", isAuthorized };
  return refuse(isAddressed ? "the sender is not in groupAllowFrom" : undefined);
}

/** Approvers are sent requests whether or not they may chat, so their answers must get in. */
function isAnswerOfApprover(host: Host, { conversation, text }: Visitor): boolean {
  return isApprover(host.config.current, conversation) && findCommand(host, text)?.command.name === "approve";
}

const mentionPatterns = memoize((config: Config) =>
  messageSettings(config).groupChat.mentionPatterns.map((source) => new RegExp(source, "i")),
);

const matchesMention = (config: Config, text: string): boolean =>
  mentionPatterns(config).some((pattern) => pattern.test(text));
