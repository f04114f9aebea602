export { isNumericTargetId } from "../access/targets.ts";
export type { ReplyPayload } from "../channels/contract.ts";
export {
  isReplyPayloadNonTerminalToolErrorWarning,
  resolveAskUserQuestionOptionIndices,
} from "../channels/unused-features.ts";
export {
  buildMediaPayload,
  countOutboundMedia,
  createNormalizedOutboundDeliverer,
  deliverFormattedTextWithAttachments,
  deliverTextOrMediaReply,
  formatTextWithAttachmentLinks,
  getReplyPayloadTtsSupplement,
  hasOutboundMedia,
  hasOutboundReplyContent,
  hasOutboundText,
  isReasoningReplyPayload,
  normalizeOutboundReplyPayload,
  type OutboundReplyPayload,
  resolveOutboundMediaUrls,
  resolveOutboundMediaUrls as resolvePayloadMediaUrls,
  resolveSendableOutboundReplyParts,
  resolveTextChunksWithFallback,
  sendMediaWithLeadingCaption,
  sendPayloadMediaSequence,
  sendPayloadMediaSequenceAndFinalize,
  sendPayloadWithChunkedTextAndMedia,
  sendTextMediaPayload,
} from "../replies/payloads.ts";
