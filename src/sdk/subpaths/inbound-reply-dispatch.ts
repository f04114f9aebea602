export {
  hasFinalInboundReplyDispatch,
  hasFinalInboundReplyDispatch as hasFinalChannelTurnDispatch,
  hasVisibleInboundReplyDispatch,
  hasVisibleInboundReplyDispatch as hasVisibleChannelTurnDispatch,
} from "../channels/dispatcher.ts";
export {
  dispatchChannelInboundReply,
  dispatchChannelInboundReply as runPreparedInboundReply,
  dispatchChannelInboundReply as runPreparedInboundReplyTurn,
  runChannelInboundEvent,
  runChannelInboundEvent as runInboundReplyTurn,
} from "../channels/inbound-turn.ts";
export { recordChannelBotPairLoopAndCheckSuppression } from "../ingress/floods.ts";
export {
  dispatchInboundReplyWithBase,
  dispatchInboundReplyWithBase as recordInboundSessionAndDispatchReply,
} from "../ingress/turns.ts";
export { recordDroppedChannelInboundHistory } from "../replies/history.ts";
export { resolveInboundReplyDispatchCounts } from "../replies/results.ts";
