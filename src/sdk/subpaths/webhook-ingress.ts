export {
  DEFAULT_WEBHOOK_MAX_BODY_BYTES,
  isRequestBodyLimitError,
  rawDataToString,
  readJsonWebhookBodyOrReject,
  readRequestBodyWithLimit,
  readWebhookBodyOrReject,
  requestBodyErrorToText,
  WEBHOOK_BODY_READ_DEFAULTS,
} from "../webhooks/body.ts";
export { resolveRequestClientIp } from "../webhooks/client-address.ts";
export {
  applyBasicWebhookRequestGuards,
  beginWebhookRequestPipelineOrReject,
  isJsonContentType,
} from "../webhooks/guards.ts";
export {
  type AuthRateLimiter,
  type BoundedCounter,
  createAuthRateLimiter,
  createBoundedCounter,
  createFixedWindowRateLimiter,
  createWebhookAnomalyTracker,
  createWebhookInFlightLimiter,
  type FixedWindowRateLimiter,
  WEBHOOK_ANOMALY_COUNTER_DEFAULTS,
  WEBHOOK_ANOMALY_STATUS_CODES,
  WEBHOOK_IN_FLIGHT_DEFAULTS,
  WEBHOOK_RATE_LIMIT_DEFAULTS,
  type WebhookInFlightLimiter,
} from "../webhooks/limits.ts";
export { normalizePluginHttpPath } from "../webhooks/targets.ts";
export * from "./webhook-targets.ts";
