export { parseAccessGroupAllowFromEntry } from "../access/allow-lists.ts";
export {
  type CommandAuthorization,
  createPreCryptoDirectDmAuthorizer,
  resolveInboundDirectDmAccessWithRuntime,
} from "../access/command-access.ts";
export {
  resolveDirectDmAuthorizationOutcome,
  resolveSenderCommandAuthorization,
  resolveSenderCommandAuthorizationWithRuntime,
} from "../access/senders.ts";
export {
  hasControlCommand as isCommandMessage,
  hasInlineCommandTokens,
  isControlCommandMessage,
  resolveDualTextControlCommandGate,
  shouldHandleTextCommands,
} from "../channels/command-gate.ts";
export {
  buildCommandText,
  buildModelsProviderData,
  isCommandEnabled,
  listChatCommands as listChatCommandsForConfig,
  listReservedChatSlashCommandNames,
  resolveTextCommand,
} from "../channels/command-list.ts";
export * from "./command-auth-native.ts";
export * from "./command-status.ts";
