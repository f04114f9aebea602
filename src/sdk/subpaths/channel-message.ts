export {
  hasFinalInboundReplyDispatch as hasFinalChannelTurnDispatch,
  hasVisibleInboundReplyDispatch as hasVisibleChannelTurnDispatch,
} from "../channels/dispatcher.ts";
export {
  createChannelReplyPipeline as createChannelMessageReplyPipeline,
  createReplyPrefixOptions as createReplyPrefixContext,
  createReplyPrefixOptions,
  createTypingCallbacks,
} from "../channels/reply-pipeline.ts";
export { sendDurableMessageBatch } from "../channels/sending.ts";
export { resolveChannelMessageSourceReplyDeliveryMode } from "../channels/unused-features.ts";
export {
  createPreviewMessageReceipt,
  defineFinalizableLivePreviewAdapter,
  deliverWithFinalizableLivePreviewAdapter,
} from "../drafts/finalize.ts";
export { createLivePreviewLifecycle } from "../drafts/preview-lifecycle.ts";
export { DEFAULT_INGRESS_ADOPTION_STALL_MS, DEFAULT_INGRESS_RETRY_MAX_ATTEMPTS } from "../ingress/delivery.ts";
export { bindIngressLifecycleToReplyOptions } from "../ingress/lifecycle.ts";
export { createChannelIngressError, createChannelIngressMonitor } from "../ingress/monitor.ts";
export type { ChannelIngressQueue } from "../ingress/queue.ts";
export { dispatchInboundReplyWithBase as dispatchChannelMessageReplyWithBase } from "../ingress/turns.ts";
export {
  logTypingFailure,
  resolveAgentOutboundIdentity,
} from "../replies/feedback.ts";
export { createReplyToFanout } from "../replies/payloads.ts";
export {
  createChannelMessageAdapterFromOutbound,
  createMessageReceiptFromOutboundResults,
  createRuntimeOutboundDelegates,
  defineChannelMessageAdapter,
  listMessageReceiptPlatformIds,
  type MessageReceipt,
  resolveInboundReplyDispatchCounts as resolveChannelTurnDispatchCounts,
  resolveMessageReceiptPrimaryId,
  resolveOutboundSendDep,
} from "../replies/results.ts";
export { sanitizeForPlainText } from "../text/visible.ts";
export * from "./channel-lifecycle.ts";
export * from "./channel-streaming.ts";
