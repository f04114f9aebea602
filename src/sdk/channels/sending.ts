import type { Delivery } from "../../channels/outbox.ts";
import type { Address } from "../../channels/send-calls.ts";
import { Problem } from "../../core/errors.ts";
import type { Reply } from "../../core/messages.ts";
import { type Fields, listOf, valueAt } from "../../core/values.ts";
import { currentLink, type PluginLink } from "../../dialects/link.ts";
import { buttonsOf } from "../../dialects/openclaw/channels/button-press.ts";
import { isInDelivery } from "../../dialects/openclaw/channels/custody.ts";
import { createMessageReceiptFromOutboundResults, type MessageReceipt } from "../replies/results.ts";
import { normalizeOptionalStringifiedId } from "../values/strings.ts";
import type { ReplyPayload } from "./contract.ts";

// Ways for a plugin to send on any channel, through the gateway's hooks and outbox.

interface Destination {
  to: string;
  accountId?: string | null;
  threadId?: string | number | null;
  replyToId?: string | null;
}

function post(link: PluginLink, channel: string, where: Destination, payload: ReplyPayload): Promise<Delivery> {
  const { text, mediaUrl, mediaUrls, audioAsVoice, channelData, isError } = payload;
  const address: Address = {
    channel,
    target: where.to,
    accountId: where.accountId ?? undefined,
    threadId: normalizeOptionalStringifiedId(where.threadId),
  };
  const reply: Reply = {
    ...{ text, audioAsVoice, channelData, isError },
    mediaUrls: mediaUrls?.length ? mediaUrls : listOf(mediaUrl),
    buttons: payload.buttons ?? buttonsOf(valueAt(channelData, [channel]) ?? {}),
    replyToId: payload.replyToId ?? where.replyToId ?? undefined,
  };
  return isInDelivery() ? link.host.channels.sendAtOnce(address, reply) : link.host.channels.send(address, reply);
}

function failureIn({ status, error }: Delivery, channel: string): Problem | undefined {
  if (status !== "failed" && status !== "uncertain") return undefined;
  const outcome = status === "failed" ? "was not sent" : "may not have been sent";
  return new Problem("UPSTREAM_FAILED", `A message on "${channel}" ${outcome}: ${error}`);
}

export interface OutboundAdapter {
  sendText(message: Destination & { text: string }): Promise<Fields>;
  sendMedia(message: Destination & { text?: string; mediaUrl: string }): Promise<Fields>;
  sendPayload(message: Destination & { payload: ReplyPayload }): Promise<Fields>;
}

/** The senders of a channel, or nothing if no such channel is loaded. */
export async function loadOutboundAdapter(link: PluginLink, channel: string): Promise<OutboundAdapter | undefined> {
  if (!(await link.host.channels.isLoaded(channel))) return undefined;
  async function send(where: Destination, payload: ReplyPayload): Promise<Fields> {
    const delivery = await post(link, channel, where, payload);
    const failure = failureIn(delivery, channel);
    if (failure) throw failure;
    return { channel, chatId: where.to, messageId: delivery.messageId ?? "" };
  }
  return {
    sendText: ({ text, ...where }) => send(where, { text }),
    sendMedia: ({ text, mediaUrl, ...where }) => send(where, { text, mediaUrl }),
    sendPayload: ({ payload, ...where }) => send(where, payload),
  };
}

type Batch = Destination & { channel: string; payloads: ReplyPayload[] };

export interface BatchOutcome {
  status: "sent" | "suppressed" | "partial_failed" | "failed";
  results: Fields[];
  receipt: MessageReceipt;
  reason?: string;
  error?: Error;
}

/** Sends payloads in order, and stops at the first that fails. */
export async function sendDurableMessageBatch({ channel, payloads, ...where }: Batch): Promise<BatchOutcome> {
  const results: Fields[] = [];
  let error: Error | undefined;
  for (const payload of payloads) {
    const delivery = await post(currentLink(), channel, where, payload);
    error = failureIn(delivery, channel);
    if (error) break;
    if (delivery.status !== "cancelled") results.push({ channel, messageId: delivery.messageId });
  }
  const sent = { results, receipt: createMessageReceiptFromOutboundResults({ results }) };
  if (error) return { ...sent, error, status: results.length > 0 ? "partial_failed" : "failed" };
  return results.length > 0
    ? { ...sent, status: "sent" }
    : { ...sent, status: "suppressed", reason: "no_visible_payload" };
}

export async function deliverOutboundPayloads(batch: Batch): Promise<Fields[]> {
  const { results, error } = await sendDurableMessageBatch(batch);
  if (error) throw error;
  return results;
}
