export {
  registerSessionBindingAdapter,
  resolveThreadBindingFarewellText,
  resolveThreadBindingLifecycle,
  unregisterSessionBindingAdapter,
} from "../host/session-bindings.ts";
