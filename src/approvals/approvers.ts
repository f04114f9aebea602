import * as v from "valibot";
import { type Config, setting } from "../config/setting.ts";
import type { Caller, Conversation } from "../core/caller.ts";

export interface Approver {
  channel: string;
  senderId: string;
}

const approver = v.pipe(
  v.string(),
  v.trim(),
  v.check((entry) => /^[^:*\s]+:[^*]+$/.test(entry), 'must name one person as "CHANNEL:SENDER_ID", without "*"'),
  v.transform((entry): Approver => {
    const colon = entry.indexOf(":");
    return { channel: entry.slice(0, colon).toLowerCase(), senderId: entry.slice(colon + 1).trim() };
  }),
);

export const approversSetting = setting("approvals.approvers", v.optional(v.array(approver), []));

/** Whether the sender of a message is listed in `approvals.approvers`. Pairing and `allowFrom` never count. */
export function isApprover(
  config: Config,
  conversation: Pick<Conversation, "channel" | "senderId"> | undefined,
): boolean {
  const sender = conversation?.senderId;
  if (!conversation || !sender) return false;
  // Some channel plugins put their own id in front of the sender's.
  return approversSetting(config).some(
    ({ channel, senderId }) =>
      channel === conversation.channel.toLowerCase() && (sender === senderId || sender === `${channel}:${senderId}`),
  );
}

/** A model, plugin or workflow that works for the owner is still not the owner in person. */
export function mayApprove({ origin, isOwner }: Caller): boolean {
  return origin === "operator" || (origin === "sender" && isOwner);
}

/** Who answered: `CHANNEL:SENDER_ID` for a sender, or else the origin, such as `operator`. */
export function nameOf({ origin, conversation }: Caller): string {
  return origin === "sender" && conversation ? `${conversation.channel}:${conversation.senderId}` : origin;
}
