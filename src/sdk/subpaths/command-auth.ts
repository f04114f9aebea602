export {
  resolveDirectDmAuthorizationOutcome,
  resolveSenderCommandAuthorization,
  resolveSenderCommandAuthorizationWithRuntime,
} from "../access/senders.ts";
export { isControlCommandMessage, shouldHandleTextCommands } from "../channels/command-gate.ts";
export * from "./command-auth-native.ts";
