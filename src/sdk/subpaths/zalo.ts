export { formatAllowFromLowercase, isNormalizedSenderAllowed } from "../access/allow-lists.ts";
export {
  evaluateSenderGroupAccess,
  type GroupPolicy,
  resolveDefaultGroupPolicy,
  resolveOpenProviderRuntimeGroupPolicy,
  warnMissingProviderGroupPolicyFallbackOnce,
} from "../access/group-policy.ts";
export {
  resolveDirectDmAuthorizationOutcome,
  resolveSenderCommandAuthorizationWithRuntime,
} from "../access/senders.ts";
export { isNumericTargetId } from "../access/targets.ts";
export { DEFAULT_ACCOUNT_ID, normalizeAccountId } from "../accounts/account-id.ts";
export { buildChannelConfigSchema } from "../accounts/config-schema.ts";
export { listDirectoryUserEntriesFromAllowFrom } from "../accounts/directory.ts";
export {
  applyAccountNameToChannelSection,
  applySetupAccountConfigPatch,
  deleteAccountFromConfigSection,
  migrateBaseNameToDefaultAccount,
  setAccountEnabledInConfigSection,
} from "../accounts/edit.ts";
export { createAccountListHelpers } from "../accounts/resolve.ts";
export {
  buildBaseAccountStatusSnapshot,
  buildTokenChannelStatusSummary,
  type ChannelStatusIssue,
} from "../accounts/status.ts";
export { buildSecretInputSchema, MarkdownConfigSchema } from "../accounts/zod-schemas.ts";
export { formatPairingApproveHint } from "../channels/chat-plugin.ts";
export type {
  ChannelAccountSnapshot,
  ChannelMessageActionAdapter,
  ChannelPlugin,
  ReplyPayload,
  RuntimeEnv,
} from "../channels/contract.ts";
export { createChannelPairingController } from "../channels/pairing.ts";
export { createChannelReplyPipeline } from "../channels/reply-pipeline.ts";
export { chunkText as chunkTextForOutbound, type MarkdownTableMode } from "../channels/text.ts";
export { emptyPluginConfigSchema } from "../entry/config-schema.ts";
export type { OpenClawPluginApi } from "../entry/plugin-entry.ts";
export { resolveInboundRouteEnvelopeBuilderWithRuntime } from "../ingress/turns.ts";
export type { WizardPrompter } from "../providers/types.ts";
export { logTypingFailure } from "../replies/feedback.ts";
export {
  deliverTextOrMediaReply,
  type OutboundReplyPayload,
  resolveOutboundMediaUrls,
  sendMediaWithLeadingCaption,
  sendPayloadWithChunkedTextAndMedia,
} from "../replies/payloads.ts";
export { buildChannelSendResult } from "../replies/results.ts";
export {
  hasConfiguredSecretInput,
  normalizeResolvedSecretInputString,
  normalizeSecretInputString,
  type SecretInput,
} from "../secrets/input.ts";
export {
  addWildcardAllowFrom,
  mergeAllowFromEntries,
  setTopLevelChannelDmPolicyWithAllowFrom,
} from "../setup/dm-policy.ts";
export {
  buildSingleChannelSecretPromptState,
  promptSingleChannelSecretInput,
  runSingleChannelSecretStep,
} from "../setup/prompts.ts";
export { PAIRING_APPROVED_MESSAGE } from "../setup/wording.ts";
export { extractToolSend } from "../tools/actions.ts";
export { jsonResult, readStringParam } from "../tools/params.ts";
export { createDedupeCache } from "../values/recent.ts";
export { waitForAbortSignal } from "../values/waiting.ts";
export { readJsonWebhookBodyOrReject } from "../webhooks/body.ts";
export { resolveClientIp } from "../webhooks/client-address.ts";
export { applyBasicWebhookRequestGuards } from "../webhooks/guards.ts";
export {
  createFixedWindowRateLimiter,
  createWebhookAnomalyTracker,
  WEBHOOK_ANOMALY_COUNTER_DEFAULTS,
  WEBHOOK_RATE_LIMIT_DEFAULTS,
} from "../webhooks/limits.ts";
export {
  registerWebhookTarget,
  registerWebhookTargetWithPluginRoute,
  resolveSingleWebhookTarget,
  resolveWebhookPath,
  resolveWebhookTargets,
  resolveWebhookTargetWithAuthOrRejectSync,
  withResolvedWebhookRequestPipeline,
} from "../webhooks/targets.ts";
