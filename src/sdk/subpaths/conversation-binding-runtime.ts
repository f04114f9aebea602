export { buildPairingReply } from "../channels/pairing.ts";
export {
  getSessionBindingService,
  isPluginOwnedSessionBindingRecord,
  resolveConfiguredBindingRoute,
  resolveRuntimeConversationBindingRoute,
} from "../host/session-bindings.ts";
