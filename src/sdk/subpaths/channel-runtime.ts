export { createAccountStatusSink, waitUntilAbort } from "../channels/lifecycle.ts";
export {
  createReplyPrefixOptions as createReplyPrefixContext,
  createReplyPrefixOptions,
  createTypingCallbacks,
} from "../channels/reply-pipeline.ts";
export { logAckFailure, logInboundDrop, logTypingFailure } from "../replies/feedback.ts";
