import type { TurnEvent } from "../core/activity.ts";
import type { HookName } from "../core/hook-events.ts";
import { hasHook } from "../core/hooks.ts";
import type { Host } from "../host/host.ts";
import { withinBacklog } from "./backlog.ts";
import { findCommand } from "./commands.ts";
import { paragraphs } from "./prompt.ts";
import { type Answer, type Incoming, respond } from "./respond.ts";
import { applySendingHooks, reportSent } from "./sending.ts";

/** While one of these is registered, no text is streamed, since it may yet be changed or withheld. */
const REWRITING_HOOKS: HookName[] = ["beforeAgentFinalize", "messageAfter", "replyPayloadSending", "messageSending"];

export interface ChatAnswer extends Answer {
  /** The text of all the replies. The `text` events add up to exactly this. */
  text: string;
}

/** Answers the operator, for a client that is waiting on the line: HTTP, the WebSocket or the terminal. */
export async function chat(host: Host, incoming: Omit<Incoming, "isAuthorized">): Promise<ChatAnswer> {
  const { caller, onEvent: tell } = incoming;
  const isHeld = REWRITING_HOOKS.some((name) => hasHook(host, name));
  let [streamed, separator] = ["", ""];

  const onEvent = (event: TurnEvent): ReturnType<NonNullable<Incoming["onEvent"]>> => {
    if (event.type === "toolStart" && streamed) separator = "\n\n";
    if (isHeld && (event.type === "text" || event.type === "thinking")) return undefined;
    if (event.type !== "text") return tell?.(event);
    const text = separator + event.text;
    [streamed, separator] = [streamed + text, ""];
    return tell?.({ type: "text", text });
  };
  const message = { ...incoming, isAuthorized: true, onEvent };
  const answer = (): Promise<Answer> => respond(host, message);
  const skipsTheLine = findCommand(host, message.text)?.command.immediate;
  const { replies: drafts, turn } = await (skipsTheLine ? answer() : withinBacklog(host, message, answer));

  const replies = [];
  for (const draft of drafts) {
    const reply = await applySendingHooks(host, caller, draft);
    if (!reply) continue;
    replies.push(reply);
    reportSent(host, caller, reply);
  }
  const text = paragraphs(...replies.map((reply) => reply.text));
  if (text !== streamed && text.startsWith(streamed)) await tell?.({ type: "text", text: text.slice(streamed.length) });
  return { replies, turn, text };
}
