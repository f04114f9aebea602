import type { Conversation } from "../core/caller.ts";
import { messageOf } from "../core/errors.ts";
import type { Undo } from "../core/scope.ts";
import type { Host } from "../host/host.ts";
import type { Visitor } from "./admit.ts";
import { callChannel, type Line } from "./find.ts";
import { messageSettings } from "./settings.ts";

/** A quick answer needs no sign that it is coming, and platforms drop the sign after about five seconds. */
const TYPING_AFTER_MS = 300;
const TYPING_EVERY_MS = 4500;

/** Reacts to a message to show that it was heard, if `ackReaction` is set. */
export function acknowledge(host: Host, line: Line, { conversation, wasMentioned }: Visitor): void {
  const { ackReaction, ackReactionScope } = messageSettings(host.config.current);
  const emoji = line.settings.ackReaction ?? ackReaction;
  const isGroup = conversation.chatType === "group";
  const inScope: Record<string, boolean> = {
    all: true,
    direct: !isGroup,
    "group-all": isGroup,
    "group-mentions": isGroup && wasMentioned === true,
  };
  if (!emoji || !inScope[ackReactionScope] || !conversation.messageId || !line.account.actions?.includes("react"))
    return;
  callChannel(line, "react", () =>
    line.channel.act?.(conversation, "react", { messageId: conversation.messageId, emoji }),
  ).catch((error: unknown) => line.scope.warn(`The ackReaction could not be set: ${messageOf(error)}`));
}

export function keepTyping(line: Line, to: Conversation): Undo | undefined {
  const { showTyping } = line.channel;
  if (!showTyping) return undefined;
  const show = (): void => {
    callChannel(line, "typing", () => showTyping(to)).catch((error: unknown) => {
      line.scope.log.debug(`Typing could not be shown: ${messageOf(error)}`);
    });
    timer = setTimeout(show, TYPING_EVERY_MS);
  };
  let timer = setTimeout(show, TYPING_AFTER_MS);
  return () => clearTimeout(timer);
}
