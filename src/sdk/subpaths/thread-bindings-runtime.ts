export {
  createAccountScopedConversationBindingManager,
  registerSessionBindingAdapter,
  resolveThreadBindingConversationIdFromBindingId,
  resolveThreadBindingIdleTimeoutMsForChannel,
  resolveThreadBindingMaxAgeMsForChannel,
  type SessionBindingRecord,
  unregisterSessionBindingAdapter,
} from "../host/session-bindings.ts";
