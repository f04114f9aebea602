export { createAccountStatusSink, waitUntilAbort } from "../channels/lifecycle.ts";
export {
  createReplyPrefixOptions as createReplyPrefixContext,
  createReplyPrefixOptions,
  createTypingCallbacks,
} from "../channels/reply-pipeline.ts";
