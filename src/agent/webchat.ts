import type { Host } from "../host/host.ts";
import { withinBacklog } from "./backlog.ts";
import { findCommand } from "./commands.ts";
import { paragraphs } from "./prompt.ts";
import { type Answer, type Incoming, respond } from "./respond.ts";
import { applySendingHooks, reportSent } from "./sending.ts";
import { streamTo } from "./streaming.ts";

export interface ChatAnswer extends Answer {
  /** The text of all the replies. The `text` events add up to exactly this. */
  text: string;
}

/** Answers the operator, for a client that is waiting on the line: HTTP, the WebSocket or the terminal. */
export async function chat(host: Host, incoming: Omit<Incoming, "isAuthorized">): Promise<ChatAnswer> {
  const { caller, onEvent: tell } = incoming;
  const stream = streamTo(host, tell);
  const message = { ...incoming, isAuthorized: true, onEvent: stream.onEvent };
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
  const streamed = stream.streamed();
  if (text !== streamed && text.startsWith(streamed)) await tell?.({ type: "text", text: text.slice(streamed.length) });
  return { replies, turn, text };
}
