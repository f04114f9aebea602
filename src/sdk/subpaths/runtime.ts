export type { RuntimeEnv } from "../channels/contract.ts";
export {
  createLoggerBackedRuntime,
  createNonExitingRuntime,
  createSubsystemLogger,
  danger,
  defaultRuntime,
  getChildLogger,
  info,
  logVerbose,
  shouldLogVerbose as isVerbose,
  shouldLogVerbose,
  success,
  warn,
} from "../host/logging.ts";
export { waitForAbortSignal } from "../values/waiting.ts";
