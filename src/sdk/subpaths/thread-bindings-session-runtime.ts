export { registerSessionBindingAdapter, unregisterSessionBindingAdapter } from "../host/session-bindings.ts";
