export { resolvePinnedMainDmOwnerFromAllowlist } from "../access/allow-lists.ts";
export { issuePairingChallenge } from "../channels/pairing.ts";
export { parsePluginBindingApprovalCustomId } from "../channels/unused-features.ts";
export { readChannelAllowFromStore, upsertChannelPairingRequest } from "../host/pairing.ts";
export {
  registerSessionBindingAdapter,
  resolveThreadBindingConversationIdFromBindingId,
  resolveThreadBindingIdleTimeoutMsForChannel,
  resolveThreadBindingMaxAgeMsForChannel,
  type SessionBindingAdapter,
  type SessionBindingRecord,
  unregisterSessionBindingAdapter,
} from "../host/session-bindings.ts";
export { resolveConversationLabel } from "../ingress/labels.ts";
export { recordInboundSession } from "../ingress/turns.ts";
export { createStaticReplyToModeResolver } from "../replies/feedback.ts";
export { createScopedAccountReplyToModeResolver } from "../replies/threading.ts";
export * from "./conversation-binding-runtime.ts";
