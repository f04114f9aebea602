export {
  installRequestBodyLimitGuard,
  isRequestBodyLimitError,
  readJsonBodyWithLimit,
  readJsonWebhookBodyOrReject,
  readRequestBodyWithLimit,
  readWebhookBodyOrReject,
  requestBodyErrorToText,
  sendHttpRequestRejection,
  WEBHOOK_BODY_READ_DEFAULTS,
} from "../webhooks/body.ts";
export {
  applyBasicWebhookRequestGuards,
  beginWebhookRequestPipelineOrReject,
  isJsonContentType,
  runDetachedWebhookWork,
  runHttpConnectionRequest,
} from "../webhooks/guards.ts";
export {
  createWebhookInFlightLimiter,
  WEBHOOK_IN_FLIGHT_DEFAULTS,
  type WebhookInFlightLimiter,
} from "../webhooks/limits.ts";
