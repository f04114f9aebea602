export { enqueueSystemEvent, requestHeartbeatNow, runHeartbeatOnce } from "../agent/wake.ts";
export * from "../approvals/display.ts";
export * from "../approvals/strictness.ts";
export {
  saveJsonFile as writeJsonSync,
  writeJsonFileAtomically as writeJson,
  writeJsonFileAtomically as writeJsonAtomic,
} from "../files/json-files.ts";
export { withFileLock } from "../files/locks.ts";
export {
  basenameFromMediaSource,
  isPathInside,
  pathExists,
  readRegularFile,
  resolvePreferredOpenClawTmpDir,
  resolveUserPath,
  safeFileURLToPath,
  statRegularFileSync,
  writeExternalFileWithinRoot,
} from "../files/places.ts";
export { root } from "../files/root.ts";
export { FsSafeError } from "../files/root-paths.ts";
export { type DiagnosticEventPayload, emitDiagnosticEvent, onDiagnosticEvent } from "../host/events.ts";
export { areDiagnosticsEnabledForProcess, isDiagnosticFlagEnabled, isDiagnosticsEnabled } from "../host/logging.ts";
export { recordChannelActivity } from "../ingress/turns.ts";
export { closeDispatcher, createPinnedDispatcher } from "../network/dispatchers.ts";
export { matchesNoProxy } from "../network/no-proxy.ts";
export {
  fetchWithRuntimeDispatcher,
  fetchWithTimeout,
  makeProxyFetch,
  resolveEnvHttpProxyAgentOptions,
  resolveFetch,
} from "../network/proxy.ts";
export {
  fetchWithSsrFGuard,
  isBlockedHostnameOrIp as isBlockedHostname,
  isBlockedHostnameOrIp,
  normalizeHostname,
  resolvePinnedHostnameWithPolicy as resolvePinnedHostname,
  resolvePinnedHostnameWithPolicy,
  SsrFBlockedError,
  type SsrFPolicy,
  ssrfPolicyFromHttpBaseUrlAllowedHostname,
  withTrustedEnvProxyGuardedFetchMode,
} from "../network/ssrf.ts";
export { resolveAgentOutboundIdentity } from "../replies/feedback.ts";
export { createRuntimeOutboundDelegates, resolveOutboundSendDep } from "../replies/results.ts";
export { generateSecureToken, generateSecureUuid } from "../secrets/tokens.ts";
export { sanitizeForPlainText } from "../text/visible.ts";
export { runTasksWithConcurrency } from "../values/concurrency.ts";
export {
  collectErrorGraphCandidates,
  detectErrorKind,
  extractErrorCode,
  formatErrorMessage,
  formatUncaughtError,
  hasErrnoCode,
  isErrno,
  readErrorName,
  stringifyNonErrorCause,
  toErrorObject,
} from "../values/errors.ts";
export {
  clampTimerTimeoutMs,
  finiteSecondsToTimerSafeMilliseconds,
  MAX_TIMER_TIMEOUT_MS,
  parseFiniteNumber,
  parseStrictFiniteNumber,
  parseStrictInteger,
  parseStrictNonNegativeInteger,
  parseStrictPositiveInteger,
  resolveExpiresAtMsFromDurationSeconds,
} from "../values/numbers.ts";
export { createDedupeCache, type DedupeCache, pruneMapToMaxSize, resolveGlobalDedupeCache } from "../values/recent.ts";
export { isTruthyEnvValue } from "../values/records.ts";
export {
  computeBackoff,
  type RetryConfig,
  type RetryOptions,
  resolveRetryConfig,
  retryAsync,
} from "../values/retry.ts";
export { formatDurationSeconds, formatZonedTimestamp } from "../values/times.ts";
export { buildTimeoutAbortSignal, sleepWithAbort, withTimeout } from "../values/waiting.ts";
export {
  DEFAULT_WEBHOOK_BODY_TIMEOUT_MS,
  DEFAULT_WEBHOOK_MAX_BODY_BYTES,
  installRequestBodyLimitGuard,
  isRequestBodyLimitError,
  RequestBodyLimitError,
  type RequestBodyLimitErrorCode,
  readJsonBodyWithLimit,
  readRequestBodyWithLimit,
  requestBodyErrorToText,
} from "../webhooks/body.ts";
export * from "./secret-file-runtime.ts";
export * from "./ssrf-policy.ts";
