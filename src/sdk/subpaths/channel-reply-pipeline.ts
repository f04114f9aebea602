export {
  createChannelReplyPipeline,
  createReplyPrefixOptions,
  createTypingCallbacks,
  type ReplyPrefixOptions,
  type TypingCallbacks,
} from "../channels/reply-pipeline.ts";
