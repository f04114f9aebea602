export type { AllowlistMatch } from "../access/allow-lists.ts";
export {
  evaluateMatchedGroupAccessForPolicy,
  GROUP_POLICY_BLOCKED_LABEL,
  type GroupPolicy,
  resolveAllowlistProviderRuntimeGroupPolicy,
  resolveDefaultGroupPolicy,
  warnMissingProviderGroupPolicyFallbackOnce,
} from "../access/group-policy.ts";
export {
  buildChannelKeyCandidates,
  normalizeChannelSlug,
  resolveChannelEntryMatchWithFallback,
  resolveNestedAllowlistDecision,
} from "../access/targets.ts";
export { DEFAULT_ACCOUNT_ID, normalizeAccountId } from "../accounts/account-id.ts";
export { mapAllowFromEntries } from "../accounts/config-adapters.ts";
export { buildChannelConfigSchema, requireOpenAllowFrom } from "../accounts/config-schema.ts";
export {
  applyAccountNameToChannelSection,
  clearAccountEntryFields,
  deleteAccountFromConfigSection,
  patchScopedAccountConfig,
  setAccountEnabledInConfigSection,
} from "../accounts/edit.ts";
export {
  createAccountListHelpers,
  listConfiguredAccountIds,
  resolveAccountWithDefaultFallback,
} from "../accounts/resolve.ts";
export { buildBaseChannelStatusSummary, buildRuntimeAccountStatusSnapshot } from "../accounts/status.ts";
export {
  BlockStreamingCoalesceSchema,
  buildSecretInputSchema,
  DmConfigSchema,
  DmPolicySchema,
  GroupPolicySchema,
  MarkdownConfigSchema,
  ReplyRuntimeConfigSchemaShape,
  ToolPolicySchema,
} from "../accounts/zod-schemas.ts";
export { formatPairingApproveHint } from "../channels/chat-plugin.ts";
export type { ChannelPlugin, RuntimeEnv } from "../channels/contract.ts";
export { resolveMentionGatingWithBypass } from "../channels/mentions.ts";
export { createChannelPairingController } from "../channels/pairing.ts";
export { createChannelReplyPipeline } from "../channels/reply-pipeline.ts";
export { emptyPluginConfigSchema } from "../entry/config-schema.ts";
export type { OpenClawPluginApi } from "../entry/plugin-entry.ts";
export { createPersistentDedupe } from "../host/dedupe.ts";
export { createLoggerBackedRuntime } from "../host/logging.ts";
export { readStoreAllowFromForDmPolicy } from "../host/pairing.ts";
export { dispatchInboundReplyWithBase } from "../ingress/turns.ts";
export { fetchWithSsrFGuard } from "../network/ssrf.ts";
export type { WizardPrompter } from "../providers/types.ts";
export { logInboundDrop } from "../replies/feedback.ts";
export {
  createNormalizedOutboundDeliverer,
  deliverFormattedTextWithAttachments,
  formatTextWithAttachmentLinks,
  type OutboundReplyPayload,
  resolveOutboundMediaUrls,
} from "../replies/payloads.ts";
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
export { formatDocsLink } from "../setup/wording.ts";
export { waitForAbortSignal } from "../values/waiting.ts";
export { isRequestBodyLimitError, readRequestBodyWithLimit, requestBodyErrorToText } from "../webhooks/body.ts";
