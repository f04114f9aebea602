export {
  resolveDirectDmAuthorizationOutcome,
  resolveSenderCommandAuthorization,
  resolveSenderCommandAuthorizationWithRuntime,
} from "../access/senders.ts";
export {
  hasControlCommand,
  isControlCommandMessage,
  resolveCommandAuthorizedFromAuthorizers,
  resolveControlCommandGate,
  shouldComputeCommandAuthorized,
  shouldHandleTextCommands,
} from "../channels/command-gate.ts";
