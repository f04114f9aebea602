export { resolvePinnedMainDmOwnerFromAllowlist } from "../access/allow-lists.ts";
export { buildPairingReply } from "../channels/pairing.ts";
export { readChannelAllowFromStore } from "../host/pairing.ts";
export {
  getSessionBindingService,
  isPluginOwnedSessionBindingRecord,
  registerSessionBindingAdapter,
  resolveConfiguredBindingRoute,
  resolveRuntimeConversationBindingRoute,
  resolveThreadBindingConversationIdFromBindingId,
  resolveThreadBindingIdleTimeoutMsForChannel,
  resolveThreadBindingMaxAgeMsForChannel,
  type SessionBindingAdapter,
  type SessionBindingRecord,
  unregisterSessionBindingAdapter,
} from "../host/session-bindings.ts";
export { recordInboundSession } from "../ingress/turns.ts";
export { createStaticReplyToModeResolver } from "../replies/feedback.ts";
