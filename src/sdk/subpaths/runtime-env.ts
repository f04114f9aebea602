export type { RuntimeEnv } from "../channels/contract.ts";
export { isTruthyEnvValue } from "../values/records.ts";
export { computeBackoff, retryAsync } from "../values/retry.ts";
export { sleep, sleepWithAbort, waitForAbortSignal } from "../values/waiting.ts";
