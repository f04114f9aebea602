export { deliverOutboundPayloads } from "../channels/sending.ts";
export { resolveAgentOutboundIdentity } from "../replies/feedback.ts";
export { createReplyToFanout } from "../replies/payloads.ts";
export { createRuntimeOutboundDelegates, resolveOutboundSendDep } from "../replies/results.ts";
export { sanitizeForPlainText } from "../text/visible.ts";
