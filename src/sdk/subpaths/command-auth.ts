export {
  hasControlCommand,
  isControlCommandMessage,
  resolveCommandAuthorizedFromAuthorizers,
  resolveControlCommandGate,
  shouldComputeCommandAuthorized,
  shouldHandleTextCommands,
} from "../channels/command-gate.ts";
