import type { Awaitable, Fields } from "../../core/values.ts";
import { filterStringEntries, hasNonEmptyString, normalizeStringEntries, readStringValue } from "../values/strings.ts";

export interface OutboundReplyPayload {
  text?: string;
  mediaUrl?: string;
  mediaUrls?: string[];
  replyToId?: string;
}

export const normalizeOutboundReplyPayload = (payload: Fields): OutboundReplyPayload => ({
  text: readStringValue(payload.text),
  mediaUrl: readStringValue(payload.mediaUrl),
  mediaUrls: Array.isArray(payload.mediaUrls) ? filterStringEntries(payload.mediaUrls).filter(Boolean) : undefined,
  replyToId: readStringValue(payload.replyToId),
});

export const createNormalizedOutboundDeliverer =
  (deliver: (payload: OutboundReplyPayload) => Promise<void>) =>
  (payload?: Fields): Promise<void> =>
    deliver(normalizeOutboundReplyPayload(payload ?? {}));

export function resolveOutboundMediaUrls({ mediaUrl = "", mediaUrls = [] }: OutboundReplyPayload): string[] {
  return [mediaUrls, [mediaUrl]].map((urls) => urls.filter(hasNonEmptyString)).find((urls) => urls.length > 0) ?? [];
}

export const countOutboundMedia = (payload: OutboundReplyPayload): number => resolveOutboundMediaUrls(payload).length;
export const hasOutboundMedia = (payload: OutboundReplyPayload): boolean => countOutboundMedia(payload) > 0;

export const hasOutboundText = ({ text }: OutboundReplyPayload, options?: { trim?: boolean }): boolean =>
  Boolean(options?.trim ? text?.trim() : text);

export const hasOutboundReplyContent = (payload: OutboundReplyPayload, options?: { trimText?: boolean }): boolean =>
  hasOutboundText(payload, { trim: options?.trimText }) || hasOutboundMedia(payload);

export function resolveSendableOutboundReplyParts(
  payload: OutboundReplyPayload,
  options?: { text?: string },
): { text: string; trimmedText: string; mediaUrls: string[]; mediaCount: number } & Record<
  "hasText" | "hasMedia" | "hasContent",
  boolean
> {
  const text = options?.text ?? payload.text ?? "";
  const mediaUrls = normalizeStringEntries(resolveOutboundMediaUrls(payload));
  const [hasText, hasMedia] = [text.trim() !== "", mediaUrls.length > 0];
  return {
    text,
    trimmedText: text.trim(),
    mediaUrls,
    mediaCount: mediaUrls.length,
    hasText,
    hasMedia,
    hasContent: hasText || hasMedia,
  };
}

export const resolveTextChunksWithFallback = (text: string, chunks: readonly string[]): string[] =>
  chunks.length > 0 ? [...chunks] : [text || []].flat();

/** For a channel that can send only text. */
export const formatTextWithAttachmentLinks = (text: string | undefined, mediaUrls: string[]): string =>
  normalizeStringEntries([text ?? "", mediaUrls.map((url) => `Attachment: ${url}`).join("\n")]).join("\n\n");

export async function deliverFormattedTextWithAttachments(delivery: {
  payload: OutboundReplyPayload;
  send(message: { text: string; replyToId?: string }): Awaitable<unknown>;
}): Promise<boolean> {
  const { payload } = delivery;
  const text = formatTextWithAttachmentLinks(payload.text, resolveOutboundMediaUrls(payload));
  if (text) await delivery.send({ text, replyToId: payload.replyToId });
  return text !== "";
}

interface MediaStep {
  mediaUrl: string;
  index: number;
  isFirst: boolean;
}

/** Sends each file in turn. The text goes with the first. */
export async function sendPayloadMediaSequence<Result>(sequence: {
  text: string;
  mediaUrls: readonly string[];
  send(step: MediaStep & { text: string }): Promise<Result>;
}): Promise<Result | undefined> {
  let last: Result | undefined;
  for (const [index, mediaUrl] of sequence.mediaUrls.filter(Boolean).entries()) {
    last = await sequence.send({ text: index === 0 ? sequence.text : "", mediaUrl, index, isFirst: index === 0 });
  }
  return last;
}

type SendCaptioned = (media: { mediaUrl: string; caption?: string }) => Promise<unknown>;
type OnMediaError = (failure: MediaStep & { error: unknown; caption?: string }) => Awaitable<void>;

export async function sendMediaWithLeadingCaption(sequence: {
  mediaUrls: string[];
  caption: string;
  send: SendCaptioned;
  onError?: OnMediaError;
}): Promise<boolean> {
  await sendPayloadMediaSequence({
    text: sequence.caption,
    mediaUrls: sequence.mediaUrls,
    async send({ text, ...step }) {
      const caption = step.isFirst ? text : undefined;
      try {
        await sequence.send({ mediaUrl: step.mediaUrl, caption });
      } catch (error) {
        if (!sequence.onError) throw error;
        await sequence.onError({ ...step, error, caption });
      }
    },
  });
  return sequence.mediaUrls.length > 0;
}

export async function deliverTextOrMediaReply(delivery: {
  payload: OutboundReplyPayload;
  text: string;
  chunkText?(text: string): readonly string[];
  sendText(text: string): Promise<unknown>;
  sendMedia: SendCaptioned;
  onMediaError?: OnMediaError;
}): Promise<"empty" | "text" | "media"> {
  const { text, sendMedia: send, onMediaError: onError } = delivery;
  const { mediaUrls } = resolveSendableOutboundReplyParts(delivery.payload);
  if (await sendMediaWithLeadingCaption({ mediaUrls, caption: text, send, onError })) return "media";
  const chunks = text ? (delivery.chunkText?.(text) ?? [text]).filter(Boolean) : [];
  for (const chunk of chunks) await delivery.sendText(chunk);
  return chunks.length > 0 ? "text" : "empty";
}

type PayloadContext = Fields & { payload: OutboundReplyPayload };

interface Senders<Result> {
  textChunkLimit?: number;
  chunker?: ((text: string, limit: number) => string[]) | null;
  sendText(context: PayloadContext & { text: string }): Promise<Result>;
  sendMedia(context: PayloadContext & { text: string; mediaUrl: string }): Promise<Result>;
}

/** Sends a payload through a channel's own senders, and gives the last result. */
export async function sendPayloadWithChunkedTextAndMedia<Result>(
  delivery: Senders<Result> & { ctx: PayloadContext; emptyResult: Result },
): Promise<Result> {
  const { ctx, chunker, textChunkLimit } = delivery;
  let last = delivery.emptyResult;
  const keep = async (sending: Promise<Result>): Promise<void> => {
    last = await sending;
  };
  await deliverTextOrMediaReply({
    payload: ctx.payload,
    text: ctx.payload.text ?? "",
    chunkText: (text) => (chunker && textChunkLimit ? chunker(text, textChunkLimit) : [text]),
    sendText: (text) => keep(delivery.sendText({ ...ctx, text })),
    sendMedia: ({ mediaUrl, caption = "" }) => keep(delivery.sendMedia({ ...ctx, text: caption, mediaUrl })),
  });
  return last;
}

export const sendTextMediaPayload = (delivery: {
  channel: string;
  ctx: PayloadContext;
  adapter: Senders<Fields>;
}): Promise<Fields> =>
  sendPayloadWithChunkedTextAndMedia({
    ...delivery.adapter,
    ctx: delivery.ctx,
    emptyResult: { channel: delivery.channel, messageId: "" },
  });

/** The fields of an inbound context that carry its attachments. */
export function buildMediaPayload(files: { path: string; contentType?: string | null }[]): Fields {
  if (files.length === 0) return {};
  const [paths, types] = [files.map(({ path }) => path), files.map(({ contentType }) => contentType ?? "")];
  const first = { MediaPath: paths[0], MediaUrl: paths[0], MediaType: types[0] || undefined };
  return { ...first, MediaPaths: paths, MediaUrls: paths, MediaTypes: types.some(Boolean) ? types : undefined };
}

export async function sendPayloadMediaSequenceAndFinalize<Result>(
  sequence: Parameters<typeof sendPayloadMediaSequence>[0] & { finalize(): Promise<Result> },
): Promise<Result> {
  await sendPayloadMediaSequence(sequence);
  return sequence.finalize();
}

/** The words of a payload that only adds speech to a text. */
export const getReplyPayloadTtsSupplement = (
  payload: OutboundReplyPayload & { ttsSupplement?: { spokenText?: string } },
): { spokenText?: string } | undefined =>
  payload.ttsSupplement?.spokenText?.trim() && hasOutboundMedia(payload) ? payload.ttsSupplement : undefined;

export const isSingleUseReplyToMode = (mode?: string): boolean => mode === "first" || mode === "batched";

/** Says, for each message of one reply in turn, which message it quotes. */
export function createReplyToFanout(reply: {
  replyToId?: string | null;
  replyToIdSource?: string;
  replyToMode?: string;
}): () => string | undefined {
  const isOnce = reply.replyToIdSource !== "explicit" && isSingleUseReplyToMode(reply.replyToMode);
  let sent = 0;
  return () => (isOnce && sent++ > 0 ? undefined : reply.replyToId || undefined);
}

export const isReasoningReplyPayload = ({
  isReasoning,
  text = "",
}: {
  isReasoning?: boolean;
  text?: string;
}): boolean => isReasoning === true || /^[\s>]*reasoning:/i.test(text);
