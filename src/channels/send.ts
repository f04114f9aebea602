import type { Conversation, Origin } from "../core/caller.ts";
import type { HookContext } from "../core/hooks.ts";
import type { Reply } from "../core/messages.ts";
import type { Host } from "../host/host.ts";
import { requireLine } from "./find.ts";
import { type Delivery, outboxOf } from "./outbox.ts";
import { pack } from "./pack.ts";

export interface Outgoing {
  conversation: Conversation;
  reply: Reply;
  origin: Origin;
  /** The session and agent behind it, for hooks and for finding files in the right workspace. */
  context?: HookContext;
  /** True when the caller shows a failure to someone who can act on it. It is then not tried again. */
  isAwaited?: boolean;
}

/**
 * Sends a message to a chat, through the sending hooks and the outbox. The caller has decided that it may go there.
 * Rejects if the channel cannot be used or a file is refused, and then nothing was stored.
 */
export async function sendMessage(
  host: Host,
  { conversation, reply, origin, context, isAwaited }: Outgoing,
): Promise<Delivery> {
  const line = await requireLine(host, conversation.channel, conversation.accountId);
  const to = { ...conversation, channel: line.channel.id, accountId: line.account.id };
  const parcels = await pack(host, { to, reply, line, context: { ...context, origin, conversation: to } });
  return (await outboxOf(host).post(parcels, { isAwaited })).delivery;
}
