export { missingTargetError } from "../access/targets.ts";
export { type AckReactionGateParams, removeAckReactionAfterReply, shouldAckReaction } from "../channels/acknowledge.ts";
export { logAckFailure, logTypingFailure, resolveAckReaction } from "../replies/feedback.ts";
