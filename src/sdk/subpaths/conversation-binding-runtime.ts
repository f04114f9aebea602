export { buildPairingReply } from "../channels/pairing.ts";
export {
  getSessionBindingService,
  inspectRuntimeConversationBindingRoute,
  isPluginOwnedSessionBindingRecord,
  resolveConfiguredBindingRoute,
  resolveRuntimeConversationBindingRoute,
} from "../host/session-bindings.ts";
