export {
  type MessagePresentation,
  normalizeMessagePresentation as normalizeInteractiveReply,
  normalizeMessagePresentation as interactiveReplyToPresentation,
  normalizeMessagePresentation as legacyInteractiveReplyToPresentation,
  normalizeMessagePresentation as normalizeLegacyInteractiveReply,
  normalizeMessagePresentation,
  renderMessagePresentationChartFallbackText,
  renderMessagePresentationFallbackText,
  renderMessagePresentationTableFallbackText,
  renderPresentationForDelivery,
  resolveLegacyInteractiveTextFallback as resolveInteractiveTextFallback,
  resolveLegacyInteractiveTextFallback,
} from "../replies/presentation.ts";
