import { applySendingHooks } from "../agent/sending.ts";
import type { Conversation } from "../core/caller.ts";
import { Problem } from "../core/errors.ts";
import type { HookEvent } from "../core/hook-events.ts";
import { announce, fire, hasHook } from "../core/hooks.ts";
import type { Reply } from "../core/messages.ts";
import type { Asker } from "../host/plugin-calls.ts";
import { callChannel, entriesNamed, type Line, requireLine } from "./find.ts";
import type { Delivery } from "./outbox.ts";
import { ownLine } from "./own-line.ts";
import { partsOf } from "./pack.ts";
import { sendMessage } from "./send.ts";

// What plugins may ask of the gateway about outgoing messages.

export interface Address {
  channel: string;
  accountId?: string;
  target: string;
  threadId?: string;
}

export const isLoaded = async ({ host }: Asker, channel: string): Promise<boolean> =>
  entriesNamed(host, channel).length > 0;

async function chatAt(line: Line, { target, threadId }: Address): Promise<Conversation> {
  const { channel, account } = line;
  const chat = await callChannel(line, "resolveTarget", () => channel.resolveTarget?.(account.id, target));
  return { channel: channel.id, accountId: account.id, chatId: target, chatType: "direct", ...chat, threadId };
}

export async function send({ host }: Asker, address: Address, reply: Reply): Promise<Delivery> {
  const conversation = await chatAt(await requireLine(host, address.channel, address.accountId), address);
  return sendMessage(host, { conversation, reply, origin: "plugin", isAwaited: true });
}

/** For a channel in the middle of a delivery, which would wait behind itself in the outbox. */
export async function sendAtOnce(asker: Asker, address: Address, reply: Reply): Promise<Delivery> {
  const line = await requireLine(asker.host, address.channel, address.accountId);
  if (line.scope.id !== asker.scope.id) return send(asker, address, reply);
  const to = await chatAt(line, address);
  let messageId: string | undefined;
  for (const part of await partsOf(asker.host, { to, reply, line, context: { conversation: to } })) {
    const outcome = await callChannel(line, "send", () => line.channel.send?.(to, part));
    if (!outcome) throw new Problem("UNSUPPORTED", `Channel "${to.channel}" has no outbound adapter.`);
    if (outcome.failure)
      return { status: outcome.failure === "uncertain" ? "uncertain" : "failed", error: outcome.error };
    messageId ??= outcome.messageId;
  }
  return { status: "sent", messageId };
}

export const sendingHooksInUse = async ({ host }: Asker): Promise<{ before: boolean; after: boolean }> => ({
  before: hasHook(host, "messageSending") || hasHook(host, "replyPayloadSending"),
  after: hasHook(host, "messageSent"),
});

/** The text that a channel is about to send by itself, as the hooks leave it, or nothing if one cancelled it. */
export async function screenOwnSend(
  asker: Asker,
  conversation: Conversation,
  text: string,
): Promise<string | undefined> {
  await ownLine(asker, conversation.channel, conversation.accountId);
  const reply = await applySendingHooks(asker.host, { origin: "plugin", conversation }, { text });
  return reply && (reply.text ?? "");
}

export async function reportOwnSend(
  asker: Asker,
  conversation: Conversation,
  name: "messageSent" | "message:sent",
  sent: HookEvent<"messageSent">,
): Promise<void> {
  const { channel: channelId, accountId, chatId: conversationId } = conversation;
  await ownLine(asker, channelId, accountId);
  const context = { origin: "plugin", conversation } as const;
  if (name === "messageSent") await fire(asker.host, name, sent, context);
  else await announce(asker.host, "message:sent", { ...sent, channelId, accountId, conversationId }, context);
}
