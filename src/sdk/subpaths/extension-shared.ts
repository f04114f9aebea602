export { requireChannelOpenAllowFrom } from "../accounts/config-schema.ts";
export {
  buildBaseChannelStatusSummary as buildPassiveChannelStatusSummary,
  buildProbeChannelStatusSummary as buildPassiveProbedChannelStatusSummary,
  buildTrafficStatusSummary,
  readStatusIssueFields,
} from "../accounts/status.ts";
export { readPluginPackageVersion } from "../host/gateway.ts";
export { resolveLoggerBackedRuntime } from "../host/logging.ts";
export { runStoppablePassiveMonitor } from "../ingress/turns.ts";
export { resolveAmbientNodeProxyAgent } from "../network/proxy.ts";
export { safeParseJsonWithSchema, safeParseWithSchema } from "../values/records.ts";
export { normalizeOptionalStringifiedId as coerceStatusIssueAccountId } from "../values/strings.ts";
export { buildTimeoutAbortSignal, createDeferred, type Deferred } from "../values/waiting.ts";
