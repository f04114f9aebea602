import type { Caller } from "../core/caller.ts";
import { isProblem } from "../core/errors.ts";
import { announce, fire, hasHook } from "../core/hooks.ts";
import type { Reply } from "../core/messages.ts";
import { listOf, randomId } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { findAnyCommand, findCommand, runCommand } from "./commands.ts";
import { runTurn, type TurnOptions, type TurnResult } from "./turn.ts";

const CUT_OFF = '[The answer reached its limit here. Say "go on" for the rest.]';

export interface Incoming extends TurnOptions {
  caller: Caller;
  text: string;
  /** Whether the sender may run commands. */
  isAuthorized: boolean;
  /** Dresses the text for the model alone, with a sender's label or attachments. Hooks and commands see it bare. */
  frame?(text: string): string | Promise<string>;
}

export interface Answer {
  /** Empty when the message was dropped, or there is nothing to say. */
  replies: Reply[];
  /** Absent when a hook or a command answered. */
  turn?: TurnResult;
}

/** Answers a person's message, from any channel or client: inbound hooks, then a command or a turn. */
export function respond(host: Host, incoming: Incoming): Promise<Answer> {
  const identified = { ...incoming, caller: { ...incoming.caller, runId: incoming.caller.runId ?? randomId() } };
  const work = async (): Promise<Answer> => {
    const { replies, turn } = await answer(host, identified);
    return { replies: await finish(host, identified.caller, replies), turn };
  };
  if (findCommand(host, incoming.text)?.command.immediate) return work();
  return host.cluster.hold(`session ${incoming.caller.sessionKey}`, work, { signal: incoming.signal });
}

async function answer(host: Host, incoming: Incoming): Promise<Answer> {
  const { caller, isAuthorized } = incoming;
  const text = await screen(host, caller, incoming.text);
  if (text === undefined) return { replies: [] };

  let prompt = text;
  const matched = await findAnyCommand(host, caller, text);
  if (matched) {
    const outcome = await runCommand(host, matched, { args: matched.args, text, caller, isAuthorized });
    if (!("prompt" in outcome)) return { replies: [outcome] };
    prompt = outcome.prompt;
  }

  const { channel = "webchat", senderId, chatType } = caller.conversation ?? {};
  const event = { content: prompt, body: prompt, channel, senderId, sessionKey: caller.sessionKey };
  const dispatch = await fire(host, "beforeDispatch", { ...event, isGroup: chatType === "group" }, caller);
  if (dispatch?.handled) return { replies: [{ text: dispatch.text }] };
  const claim = await fire(host, "beforeAgentReply", { cleanedBody: prompt }, caller);
  if (claim?.handled) return { replies: listOf(claim.reply) };

  const turn = await runTurn(host, { ...incoming, prompt: (await incoming.frame?.(prompt)) ?? prompt });
  const mediaUrls = turn.mediaUrls.length > 0 ? turn.mediaUrls : undefined;
  // A client is told this apart from the text.
  const isInChat = (caller.conversation?.channel ?? "webchat") !== "webchat";
  const said = turn.isCutOff && isInChat ? `${turn.text}\n\n${CUT_OFF}` : turn.text;
  return { replies: [{ text: said, mediaUrls, audioAsVoice: turn.audioAsVoice }], turn };
}

/** The text as the inbound hooks leave it, or nothing if one dropped it. Observers see only what is let through. */
async function screen(host: Host, caller: Caller, text: string): Promise<string | undefined> {
  const { channel = "webchat", accountId = "default", chatType = "direct", ...place } = caller.conversation ?? {};
  const {
    senderId: from = "operator",
    chatId = from,
    messageId,
    senderName,
  } = place as Partial<Caller["conversation"] & object>;
  const message = { id: messageId, channel, accountId, from, chatId, chatType, content: text, timestamp: Date.now() };
  const passed = await fire(host, "messageBefore", message, caller).catch((error: unknown) => {
    if (isProblem(error, "REFUSED")) return null;
    throw error;
  });
  if (!passed) return undefined;

  const { content, timestamp } = passed;
  const metadata = { provider: channel, surface: channel, to: chatId, messageId, senderId: from, senderName };
  const received = { from, content, timestamp, metadata };
  void fire(host, "messageReceived", received, caller);
  const details = { ...received, channelId: channel, accountId, conversationId: chatId, messageId };
  void announce(host, "message:received", details, caller);
  void announce(host, "message:preprocessed", { ...details, body: content, bodyForAgent: content }, caller);
  return String(content);
}

async function finish(host: Host, caller: Caller, replies: Reply[]): Promise<Reply[]> {
  const spoken = replies.filter(({ text, mediaUrls, channelData }) => text || mediaUrls?.length || channelData);
  const last = spoken.at(-1);
  if (!last || !hasHook(host, "messageAfter")) return spoken;
  const { channel = "webchat", accountId = "default", chatId: to = caller.sessionKey } = caller.conversation ?? {};
  const { content } = await fire(host, "messageAfter", { channel, accountId, to, content: last.text ?? "" }, caller);
  return spoken.with(-1, { ...last, text: String(content) });
}
