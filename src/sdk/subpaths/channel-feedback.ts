export { type AckReactionGateParams, removeAckReactionAfterReply, shouldAckReaction } from "../channels/acknowledge.ts";
