export {
  createAccountScopedConversationBindingManager,
  registerSessionBindingAdapter,
  resolveThreadBindingConversationIdFromBindingId,
  resolveThreadBindingFarewellText,
  resolveThreadBindingIdleTimeoutMsForChannel,
  resolveThreadBindingLifecycle,
  resolveThreadBindingMaxAgeMsForChannel,
  type SessionBindingRecord,
  unregisterSessionBindingAdapter,
} from "../host/session-bindings.ts";
