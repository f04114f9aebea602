export { missingTargetError } from "../access/targets.ts";
export * from "../channels/acknowledge.ts";
export * from "../channels/status-reactions.ts";
export { logAckFailure, logTypingFailure, resolveAckReaction } from "../replies/feedback.ts";
