export { hasFinalInboundReplyDispatch, hasVisibleInboundReplyDispatch } from "../channels/dispatcher.ts";
export { dispatchChannelInboundReply, runChannelInboundEvent } from "../channels/inbound-turn.ts";
export { recordChannelBotPairLoopAndCheckSuppression } from "../ingress/floods.ts";
export { dispatchInboundReplyWithBase } from "../ingress/turns.ts";
export { resolveInboundReplyDispatchCounts } from "../replies/results.ts";
