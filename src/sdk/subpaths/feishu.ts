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
export { createChannelReplyPipeline } from "../channels/reply-pipeline.ts";
export { emptyPluginConfigSchema } from "../entry/config-schema.ts";
export type { OpenClawPluginApi } from "../entry/plugin-entry.ts";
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
export {
  buildSingleChannelSecretPromptState,
  promptSingleChannelSecretInput,
  type WizardPrompter,
} from "../setup/prompts.ts";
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
