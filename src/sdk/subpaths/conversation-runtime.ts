export { resolvePinnedMainDmOwnerFromAllowlist } from "../access/allow-lists.ts";
export { issuePairingChallenge } from "../channels/pairing.ts";
export { readChannelAllowFromStore } from "../host/pairing.ts";
export {
  registerSessionBindingAdapter,
  resolveThreadBindingConversationIdFromBindingId,
  resolveThreadBindingIdleTimeoutMsForChannel,
  resolveThreadBindingMaxAgeMsForChannel,
  type SessionBindingAdapter,
  type SessionBindingRecord,
  unregisterSessionBindingAdapter,
} from "../host/session-bindings.ts";
export { recordInboundSession } from "../ingress/turns.ts";
export { createStaticReplyToModeResolver } from "../replies/feedback.ts";
export * from "./conversation-binding-runtime.ts";
