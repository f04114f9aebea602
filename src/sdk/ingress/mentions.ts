import type { Fields } from "../../core/values.ts";
import { normalizeAccountId } from "../accounts/account-id.ts";
import type { AccountPlace } from "../accounts/config-adapters.ts";
import { resolveAccountEntry } from "../accounts/resolve.ts";
import { sectionOf } from "../accounts/section.ts";
import { resolveMentionGatingWithBypass } from "../channels/mentions.ts";

export interface MentionFacts {
  canDetectMention: boolean;
  wasMentioned: boolean;
  hasAnyMention?: boolean;
  /** Ways in which it was addressed without a mention, such as `reply_to_bot`. */
  implicitMentionKinds?: readonly string[];
}

export interface MentionPolicy {
  isGroup: boolean;
  requireMention: boolean;
  allowedImplicitMentionKinds?: readonly string[];
  allowTextCommands?: boolean;
  hasControlCommand?: boolean;
  commandAuthorized?: boolean;
}

export const implicitMentionKindWhen = (kind: string, holds: boolean): string[] => (holds ? [kind] : []);

/** Whether a group message is addressed to the assistant. Takes the two parts, or their fields in one object. */
export function resolveInboundMentionDecision(
  input: { facts: MentionFacts; policy: MentionPolicy } | (MentionFacts & MentionPolicy),
): ReturnType<typeof resolveMentionGatingWithBypass> & {
  implicitMention: boolean;
  matchedImplicitMentionKinds: string[];
} {
  const all = "facts" in input ? { ...input.facts, ...input.policy } : input;
  const { hasAnyMention, allowTextCommands, hasControlCommand, commandAuthorized, implicitMentionKinds = [] } = all;
  const matchedImplicitMentionKinds = implicitMentionKinds.filter(
    (kind) => all.allowedImplicitMentionKinds?.includes(kind) ?? true,
  );
  const implicitMention = matchedImplicitMentionKinds.length > 0;
  const gate = { ...all, hasAnyMention, allowTextCommands, hasControlCommand, commandAuthorized, implicitMention };
  return { ...resolveMentionGatingWithBypass(gate), implicitMention, matchedImplicitMentionKinds };
}

/** Which things besides naming the assistant count as addressing it. */
export function resolveChannelImplicitMentions({
  cfg,
  channel,
  accountId,
}: AccountPlace & { channel: string }): Fields {
  const section = sectionOf(cfg, channel);
  const layers = [
    sectionOf(cfg, "defaults"),
    section,
    resolveAccountEntry(section?.accounts, normalizeAccountId(accountId)),
  ];
  return Object.assign(
    { replyToBot: true, quotedBot: true, threadParticipation: true },
    ...layers.map((layer) => layer?.implicitMentions),
  );
}
