import { type Fields, valueAt } from "../../core/values.ts";
import type { SessionEntry } from "../../dialects/openclaw/runtime/session-facts.ts";
import { asOptionalRecord } from "../values/records.ts";

/** The chat that a session answers in. */
export const deliveryContextFromSession = (entry?: SessionEntry): Fields | undefined =>
  asOptionalRecord(entry?.deliveryContext);

export function sessionDeliveryOrigin(entry?: SessionEntry): Fields | undefined {
  const { channel, ...chat } = deliveryContextFromSession(entry) ?? {};
  return channel ? { ...chat, provider: channel, chatType: entry?.chatType } : undefined;
}

export const resolveChannelResetConfig = ({ sessionCfg, channel }: { sessionCfg?: Fields; channel: string }): unknown =>
  valueAt(sessionCfg, ["resetByChannel", channel.toLowerCase()]);
