export type { AllowlistMatch } from "../access/allow-lists.ts";
export {
  evaluateSenderGroupAccessForPolicy,
  resolveAllowlistProviderRuntimeGroupPolicy,
  resolveDefaultGroupPolicy,
  resolveOpenProviderRuntimeGroupPolicy,
  warnMissingProviderGroupPolicyFallbackOnce,
} from "../access/group-policy.ts";
export { normalizeAgentId } from "../access/session-keys.ts";
export { DEFAULT_ACCOUNT_ID } from "../accounts/account-id.ts";
export { buildChannelConfigSchema } from "../accounts/config-schema.ts";
export {
  buildBaseChannelStatusSummary,
  buildProbeChannelStatusSummary,
  buildRuntimeAccountStatusSnapshot,
  createDefaultChannelRuntimeState,
} from "../accounts/status.ts";
export { buildSecretInputSchema } from "../accounts/zod-schemas.ts";
export type { ChannelOutboundAdapter, ChannelPlugin, ReplyPayload, RuntimeEnv } from "../channels/contract.ts";
export { createChannelPairingController } from "../channels/pairing.ts";
export {
  createChannelReplyPipeline,
  createReplyPrefixOptions as createReplyPrefixContext,
} from "../channels/reply-pipeline.ts";
export { emptyPluginConfigSchema } from "../entry/config-schema.ts";
export type { OpenClawPluginApi } from "../entry/plugin-entry.ts";
export { readJsonFileWithFallback } from "../files/json-files.ts";
export { withTempDownloadPath } from "../files/places.ts";
export { createPersistentDedupe } from "../host/dedupe.ts";
export { fetchWithSsrFGuard } from "../network/ssrf.ts";
export type { WizardPrompter } from "../providers/types.ts";
export { logTypingFailure, resolveAgentOutboundIdentity } from "../replies/feedback.ts";
export {
  buildPendingHistoryContextFromMap,
  clearHistoryEntries as clearHistoryEntriesIfEnabled,
  DEFAULT_GROUP_HISTORY_LIMIT,
  type HistoryEntry,
  recordPendingHistoryEntry as recordPendingHistoryEntryIfEnabled,
} from "../replies/history.ts";
export { buildMediaPayload as buildAgentMediaPayload } from "../replies/payloads.ts";
export {
  hasConfiguredSecretInput,
  normalizeResolvedSecretInputString,
  normalizeSecretInputString,
  type SecretInput,
} from "../secrets/input.ts";
export {
  addWildcardAllowFrom,
  mergeAllowFromEntries,
  setTopLevelChannelAllowFrom,
  setTopLevelChannelDmPolicyWithAllowFrom,
  setTopLevelChannelGroupPolicy,
} from "../setup/dm-policy.ts";
export { buildSingleChannelSecretPromptState, promptSingleChannelSecretInput } from "../setup/prompts.ts";
export { formatDocsLink, PAIRING_APPROVED_MESSAGE } from "../setup/wording.ts";
export { createActionGate } from "../tools/actions.ts";
export { createDedupeCache } from "../values/recent.ts";
export { splitSetupEntries } from "../values/strings.ts";
export { installRequestBodyLimitGuard, readJsonBodyWithLimit } from "../webhooks/body.ts";
export { applyBasicWebhookRequestGuards } from "../webhooks/guards.ts";
export {
  createFixedWindowRateLimiter,
  createWebhookAnomalyTracker,
  WEBHOOK_ANOMALY_COUNTER_DEFAULTS,
  WEBHOOK_RATE_LIMIT_DEFAULTS,
} from "../webhooks/limits.ts";
