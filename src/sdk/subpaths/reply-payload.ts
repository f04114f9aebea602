export { isNumericTargetId } from "../access/targets.ts";
export type { ReplyPayload } from "../channels/contract.ts";
export {
  buildMediaPayload,
  countOutboundMedia,
  createNormalizedOutboundDeliverer,
  deliverFormattedTextWithAttachments,
  deliverTextOrMediaReply,
  formatTextWithAttachmentLinks,
  hasOutboundMedia,
  hasOutboundReplyContent,
  hasOutboundText,
  normalizeOutboundReplyPayload,
  type OutboundReplyPayload,
  resolveOutboundMediaUrls,
  resolveOutboundMediaUrls as resolvePayloadMediaUrls,
  resolveSendableOutboundReplyParts,
  resolveTextChunksWithFallback,
  sendMediaWithLeadingCaption,
  sendPayloadMediaSequence,
  sendPayloadWithChunkedTextAndMedia,
  sendTextMediaPayload,
} from "../replies/payloads.ts";
