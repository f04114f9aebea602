export type { RuntimeEnv } from "../channels/contract.ts";
export {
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
export { isTruthyEnvValue } from "../values/records.ts";
export { computeBackoff, retryAsync } from "../values/retry.ts";
export { formatDurationSeconds } from "../values/times.ts";
export { sleep, sleepWithAbort, waitForAbortSignal } from "../values/waiting.ts";
