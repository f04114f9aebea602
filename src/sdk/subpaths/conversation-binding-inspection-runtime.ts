export { inspectConversationBinding } from "../host/session-bindings.ts";
