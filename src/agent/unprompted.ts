import { speakReply } from "../capabilities/spoken-replies.ts";
import type { Caller, Conversation } from "../core/caller.ts";
import { Problem } from "../core/errors.ts";
import type { Reply } from "../core/messages.ts";
import type { Host } from "../host/host.ts";
import type { Session } from "../store/sessions.ts";

/** Notes the chat that a person last wrote from, which is where the session speaks up. */
export async function rememberChat(host: Host, session: Session, { conversation, trigger }: Caller): Promise<void> {
  if (trigger || !conversation || conversation.channel === "webchat") return;
  const chat = { ...conversation, messageId: undefined };
  if (JSON.stringify(chat) !== JSON.stringify(session.settings.conversation))
    await host.sessions.configure(session, { conversation: chat });
}

/** Sends what a turn said that no message asked for. Clients of the WebSocket get it as the event `session.message`. */
export async function speakUp(
  host: Host,
  caller: Caller,
  conversation: Conversation | undefined,
  reply: Reply,
): Promise<void> {
  const text = reply.text?.trim() === "NO_REPLY" ? undefined : reply.text?.trim();
  if (!text && !reply.mediaUrls?.length) return;
  if (!conversation || conversation.channel === "webchat") {
    host.activity.emit("broadcast", "session.message", { sessionKey: caller.sessionKey, ...reply, text });
    return;
  }
  const { sendMessage } = await import("../channels/send.ts");
  const outgoing = {
    conversation: { ...conversation, messageId: undefined },
    reply: await speakReply(host, { ...reply, text }, {}),
  };
  const { status, error } = await sendMessage(host, { ...outgoing, origin: "model", context: caller });
  if (status === "failed")
    throw new Problem("UPSTREAM_FAILED", `${conversation.channel} did not take the message: ${error}`);
}
