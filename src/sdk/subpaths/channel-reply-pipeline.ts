export {
  createChannelReplyPipeline,
  createReplyPrefixOptions as createReplyPrefixContext,
  createReplyPrefixOptions,
  createTypingCallbacks,
  type ReplyPrefixOptions,
  type TypingCallbacks,
} from "../channels/reply-pipeline.ts";
export { resolveChannelMessageSourceReplyDeliveryMode as resolveChannelSourceReplyDeliveryMode } from "../channels/unused-features.ts";
