export { resolveCommandAuthorization } from "../access/command-access.ts";
export { resolveNativeCommandSessionTargets } from "../access/session-keys.ts";
export {
  hasControlCommand,
  maybeResolveTextAlias,
  normalizeCommandBody,
  resolveCommandAuthorizedFromAuthorizers,
  resolveControlCommandGate,
  shouldComputeCommandAuthorized,
} from "../channels/command-gate.ts";
export {
  buildCommandTextFromArgs,
  type ChatCommandDefinition,
  type CommandArgs,
  findCommandByNativeName,
  listChatCommands,
  listNativeCommandSpecs,
  listNativeCommandSpecs as listNativeCommandSpecsForConfig,
  type NativeCommandSpec,
  parseCommandArgs,
  serializeCommandArgs,
} from "../channels/command-list.ts";
