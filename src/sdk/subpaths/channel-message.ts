export { createAccountStatusSink, runPassiveAccountLifecycle, waitUntilAbort } from "../channels/lifecycle.ts";
export {
  createChannelReplyPipeline as createChannelMessageReplyPipeline,
  createReplyPrefixOptions,
  createTypingCallbacks,
} from "../channels/reply-pipeline.ts";
