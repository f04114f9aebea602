export { createAccountStatusSink, waitUntilAbort } from "../channels/lifecycle.ts";
export { createReplyPrefixOptions, createTypingCallbacks } from "../channels/reply-pipeline.ts";
