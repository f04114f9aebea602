import { Problem } from "../../core/errors.ts";
import { type Awaitable, type Fields, isRecord } from "../../core/values.ts";
import { formatErrorMessage } from "../values/errors.ts";
import { normalizeOptionalStringifiedId, normalizeUniqueStringEntries } from "../values/strings.ts";

export const attachChannelToResult = (channel: string, result: Fields): Fields => ({ channel, ...result });

export const attachChannelToResults = (channel: string, results: Fields[]): Fields[] =>
  results.map((result) => attachChannelToResult(channel, result));

export const createEmptyChannelResult = (channel: string, result?: Fields): Fields => ({
  channel,
  messageId: "",
  ...result,
});

export const buildChannelSendResult = (channel: string, { ok, messageId, error }: Fields): Fields => ({
  channel,
  ok,
  messageId: messageId ?? "",
  error: error ? new Error(String(error)) : undefined,
});

type Send = (context: Fields) => Awaitable<Fields>;
type Senders = Partial<Record<"sendText" | "sendMedia" | "sendPayload" | "sendPoll", Send>>;

const adapterOf =
  (finish: (channel: string, result: Fields) => Fields) =>
  ({ channel, ...senders }: Senders & { channel: string }): Senders =>
    Object.fromEntries(
      Object.entries(senders).map(([name, send]) => [
        name,
        send && (async (context: Fields) => finish(channel, await send(context))),
      ]),
    );

/** Senders whose results name their channel. */
export const createAttachedChannelResultAdapter = adapterOf(attachChannelToResult);
export const createRawChannelSendResultAdapter = adapterOf(buildChannelSendResult);

/** The messages on a platform that one send became. */
export interface MessageReceipt {
  primaryPlatformMessageId?: string;
  platformMessageIds: string[];
  parts: { platformMessageId: string; kind: string; index: number; threadId?: string; replyToId?: string }[];
  threadId?: string;
  replyToId?: string;
  sentAt: number;
  raw: unknown;
}

export const listMessageReceiptPlatformIds = (receipt: MessageReceipt): string[] =>
  normalizeUniqueStringEntries(receipt.platformMessageIds);

export function createMessageReceiptFromOutboundResults(send: {
  results: (Fields & { receipt?: MessageReceipt })[];
  kind?: string;
  threadId?: string;
  replyToId?: string;
  sentAt?: number;
}): MessageReceipt {
  const { results, kind = "unknown", threadId, replyToId, sentAt = Date.now() } = send;
  const ids = normalizeUniqueStringEntries(
    results
      .filter(({ outcome }) => outcome !== "not_sent")
      .flatMap(
        ({ receipt, messageId }) => receipt?.platformMessageIds ?? normalizeOptionalStringifiedId(messageId) ?? [],
      ),
  );
  const parts = ids.map((platformMessageId, index) => ({ platformMessageId, kind, index, threadId, replyToId }));
  return {
    primaryPlatformMessageId: ids[0],
    platformMessageIds: ids,
    parts,
    threadId,
    replyToId,
    sentAt,
    raw: results,
  };
}

/** A channel's `message`: senders that answer with receipts. */
export const defineChannelMessageAdapter = (adapter: Fields): Fields => ({
  receive: { defaultAckPolicy: "manual", supportedAckPolicies: ["manual"] },
  ...adapter,
});

export function createChannelMessageAdapterFromOutbound({
  outbound,
  capabilities,
  ...adapter
}: Fields & { outbound: Senders }): Fields {
  const byKind = {
    text: outbound.sendText,
    media: outbound.sendMedia,
    payload: outbound.sendPayload,
    poll: outbound.sendPoll,
  };
  const withReceipt =
    (kind: string, send: Send): Send =>
    async (context) => {
      const result = await send(context);
      const [threadId, replyToId] = [context.threadId, context.replyToId].map(normalizeOptionalStringifiedId);
      return {
        ...result,
        receipt: createMessageReceiptFromOutboundResults({ results: [result], kind, threadId, replyToId }),
      };
    };
  const senders = Object.entries(byKind).flatMap(([kind, send]) => (send ? [[kind, withReceipt(kind, send)]] : []));
  return defineChannelMessageAdapter({ ...adapter, durableFinal: { capabilities }, send: Object.fromEntries(senders) });
}

const PARTIAL = "CHANNEL_PARTIAL_DELIVERY";

/** A send that failed after part of it had arrived. */
export const createChannelPartialDeliveryError = (cause: unknown, deliveryResult: Fields): Error =>
  Object.assign(new Error(formatErrorMessage(cause), { cause }), {
    code: PARTIAL,
    deliveryResult,
    sentBeforeError: true,
    visibleReplySent: true,
  });

export const isChannelPartialDeliveryError = (error: unknown): boolean => isRecord(error) && error.code === PARTIAL;

export function createAcceptedChannelDeliveryResult(
  send: Partial<Parameters<typeof createMessageReceiptFromOutboundResults>[0]> & {
    deliveryResults?: { receipt?: MessageReceipt; messageIds?: string[] }[];
    content?: string;
  },
): Fields {
  const earlier = (send.deliveryResults ?? []).flatMap(({ receipt, messageIds = [] }): Fields[] =>
    receipt ? [{ receipt }] : messageIds.map((messageId) => ({ messageId })),
  );
  const receipt = createMessageReceiptFromOutboundResults({ ...send, results: [...(send.results ?? []), ...earlier] });
  return { messageIds: receipt.platformMessageIds, receipt, visibleReplySent: true, content: send.content };
}

type Counts = Record<"tool" | "block" | "final", number>;

export const resolveInboundReplyDispatchCounts = (result?: { counts?: Partial<Counts> }): Counts => ({
  tool: 0,
  block: 0,
  final: 0,
  ...result?.counts,
});

/** Senders that load their code when they are called. */
export function createRuntimeOutboundDelegates<Runtime>({
  getRuntime,
  ...delegates
}: { getRuntime(): Awaitable<Runtime> } & Partial<
  Record<keyof Senders, { resolve(runtime: Runtime): Send | undefined; unavailableMessage?: string }>
>): Senders {
  const senders = Object.entries(delegates).map(([name, { resolve, unavailableMessage }]) => [
    name,
    async (context: Fields) => {
      const send = resolve(await getRuntime());
      if (!send) throw new Problem("UNSUPPORTED", unavailableMessage ?? `This channel has no ${name}.`);
      return send(context);
    },
  ]);
  return Object.fromEntries(senders);
}

export const resolveMessageReceiptPrimaryId = (receipt: MessageReceipt): string | undefined =>
  receipt.primaryPlatformMessageId?.trim() || listMessageReceiptPlatformIds(receipt)[0];

/** The sender that a caller has put in place of the channel's own, as a test does. */
export const resolveOutboundSendDep = <Sender>(deps: Fields | null | undefined, channel: string): Sender | undefined =>
  deps?.[channel] as Sender | undefined;
