export { getSessionBindingService, registerSessionBindingAdapter } from "../host/session-bindings.ts";
