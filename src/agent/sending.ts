import type { Conversation } from "../core/caller.ts";
import { announce, fire, type HookContext } from "../core/hooks.ts";
import type { Reply } from "../core/messages.ts";
import type { Host } from "../host/host.ts";

// The hooks around an outgoing message, for every path that one can take.

function placeOf({ conversation }: HookContext): Pick<Conversation, "channel" | "accountId"> & { to: string } {
  const { channel = "webchat", accountId = "default", chatId: to = "" } = conversation ?? {};
  return { channel, accountId, to };
}

/** The reply as the hooks leave it, or nothing if one cancelled it. */
export async function applySendingHooks(host: Host, context: HookContext, reply: Reply): Promise<Reply | undefined> {
  const { channel, accountId, to } = placeOf(context);
  const event = { payload: reply, kind: "final", channel, sessionKey: context.sessionKey };
  const { payload, cancel } = await fire(host, "replyPayloadSending", event, context);
  if (cancel === true) return undefined;
  const metadata = { channel, accountId, mediaUrls: payload.mediaUrls };
  const verdict = await fire(host, "messageSending", { to, content: payload.text ?? "", metadata }, context);
  if (verdict?.cancel === true) return undefined;
  return verdict?.content === undefined ? payload : { ...payload, text: String(verdict.content) };
}

/** Tells the observers how a send ended. */
export function reportSent(host: Host, context: HookContext, { text: content = "" }: Reply, error?: string): void {
  const { channel, accountId, to } = placeOf(context);
  const sent = { to, content, success: error === undefined, error };
  void fire(host, "messageSent", sent, context);
  void announce(host, "message:sent", { ...sent, channelId: channel, accountId, conversationId: to }, context);
}
