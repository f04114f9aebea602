// The old root of the SDK. The build loads each part when it is first read.
export { DEFAULT_ACCOUNT_ID, normalizeAccountId, normalizeOptionalAccountId } from "../accounts/account-id.ts";
export {
  createHybridChannelConfigAdapter,
  createHybridChannelConfigBase,
  createScopedAccountConfigAccessors,
  createScopedChannelConfigAdapter,
  createScopedChannelConfigBase,
  createTopLevelChannelConfigAdapter,
  createTopLevelChannelConfigBase,
  isDangerousNameMatchingEnabled,
  mapAllowFromEntries,
  resolveChannelMediaMaxBytes,
} from "../accounts/config-adapters.ts";
export {
  buildChannelConfigSchema,
  buildJsonChannelConfigSchema,
  type ChannelConfigSchema,
  emptyChannelConfigSchema,
  requireOpenAllowFrom,
} from "../accounts/config-schema.ts";
export {
  applyDirectoryQueryAndLimit,
  collectNormalizedDirectoryIds,
  createChannelDirectoryAdapter,
  createEmptyChannelDirectoryAdapter,
  createRuntimeDirectoryLiveAdapter,
  emptyChannelDirectoryList,
  listDirectoryEntriesFromSources,
  listDirectoryGroupEntriesFromMapKeys,
  listDirectoryGroupEntriesFromMapKeysAndAllowFrom,
  listDirectoryUserEntriesFromAllowFrom,
  listDirectoryUserEntriesFromAllowFromAndMapKeys,
  listResolvedDirectoryEntriesFromSources,
  listResolvedDirectoryGroupEntriesFromMapKeys,
  listResolvedDirectoryUserEntriesFromAllowFrom,
  nullChannelDirectorySelf,
  toDirectoryEntries,
} from "../accounts/directory.ts";
export {
  applyAccountNameToChannelSection,
  applySetupAccountConfigPatch,
  clearAccountEntryFields,
  deleteAccountFromConfigSection,
  migrateBaseNameToDefaultAccount,
  patchScopedAccountConfig,
  setAccountEnabledInConfigSection,
} from "../accounts/edit.ts";
export {
  createAccountListHelpers,
  listConfiguredAccountIds,
  resolveAccountWithDefaultFallback,
} from "../accounts/resolve.ts";
export {
  buildBaseAccountStatusSnapshot,
  buildBaseChannelStatusSummary,
  buildComputedAccountStatusSnapshot,
  buildProbeChannelStatusSummary,
  buildRuntimeAccountStatusSnapshot,
  buildTokenChannelStatusSummary,
  type ChannelStatusIssue,
  collectStatusIssuesFromLastError,
  createDefaultChannelRuntimeState,
} from "../accounts/status.ts";
export {
  AllowFromListSchema,
  BlockStreamingCoalesceSchema,
  buildCatchallMultiAccountChannelSchema,
  buildNestedDmConfigSchema,
  buildSecretInputSchema,
  DmConfigSchema,
  DmPolicySchema,
  GroupPolicySchema,
  MarkdownConfigSchema,
  ReplyRuntimeConfigSchemaShape,
  ToolPolicySchema,
} from "../accounts/zod-schemas.ts";
export {
  buildAccountScopedDmSecurityPolicy,
  createChannelPluginBase,
  createChatChannelPlugin,
  formatPairingApproveHint,
} from "../channels/chat-plugin.ts";
export { resolveControlCommandGate } from "../channels/command-gate.ts";
export type {
  ChannelAccountSnapshot,
  ChannelGatewayContext,
  ChannelMessageActionAdapter,
  ChannelPlugin,
  ChannelSetupAdapter,
  ChannelSetupWizard,
  ReplyPayload,
  RuntimeEnv,
} from "../channels/contract.ts";
export { defineChannelPluginEntry, defineSetupPluginEntry } from "../channels/entry.ts";
export { resolveChannelGroupRequireMention } from "../channels/groups.ts";
export { createAccountStatusSink, runPassiveAccountLifecycle, waitUntilAbort } from "../channels/lifecycle.ts";
export { resolveMentionGating, resolveMentionGatingWithBypass } from "../channels/mentions.ts";
export {
  createChannelPairingController as createScopedPairingAccess,
  createChannelPairingController,
} from "../channels/pairing.ts";
export {
  createChannelReplyPipeline,
  createReplyPrefixOptions,
  createTypingCallbacks,
} from "../channels/reply-pipeline.ts";
export { buildAgentSessionKey } from "../channels/routes.ts";
export { chunkText as chunkTextForOutbound } from "../channels/text.ts";
export {
  buildJsonPluginConfigSchema,
  buildPluginConfigSchema,
  emptyPluginConfigSchema,
  type OpenClawPluginConfigSchema,
} from "../entry/config-schema.ts";
export { definePluginEntry, type OpenClawPluginApi } from "../entry/plugin-entry.ts";
export { createPluginRuntimeStore } from "../entry/runtime-store.ts";
export {
  DEFAULT_SECRET_FILE_MAX_BYTES,
  loadSecretFileSync,
  readSecretFileSync,
  tryReadSecretFileSync,
} from "../secrets/files.ts";
export {
  hasConfiguredSecretInput,
  isSecretRef,
  normalizeResolvedSecretInputString,
  normalizeSecretInputString,
  type SecretInput,
  type SecretRef,
} from "../secrets/input.ts";
export { redactSensitiveText } from "../secrets/redact.ts";
export { generateSecureToken, generateSecureUuid } from "../secrets/tokens.ts";
export {
  addWildcardAllowFrom,
  mergeAllowFromEntries,
  setTopLevelChannelAllowFrom,
  setTopLevelChannelDmPolicyWithAllowFrom,
  setTopLevelChannelGroupPolicy,
} from "../setup/dm-policy.ts";
export {
  buildSingleChannelSecretPromptState,
  promptAccountId,
  promptSingleChannelSecretInput,
  runSingleChannelSecretStep,
  type WizardPrompter,
} from "../setup/prompts.ts";
export { formatDocsLink, formatResolvedUnresolvedNote, PAIRING_APPROVED_MESSAGE } from "../setup/wording.ts";
export { createActionGate, extractToolSend, readReactionParams } from "../tools/actions.ts";
export {
  jsonResult,
  readBooleanParam,
  readNumberParam,
  readStringArrayParam,
  readStringParam,
} from "../tools/params.ts";
export { channelTargetSchema, channelTargetsSchema, optionalStringEnum, stringEnum } from "../tools/schemas.ts";
export { parseFiniteNumber, parseStrictPositiveInteger } from "../values/numbers.ts";
export { createDedupeCache } from "../values/recent.ts";
export {
  normalizeAtHashSlug,
  normalizeHyphenSlug,
  normalizeStringEntries,
  parseOptionalDelimitedEntries,
  splitSetupEntries,
} from "../values/strings.ts";
export { sleep, waitForAbortSignal } from "../values/waiting.ts";
export {
  DEFAULT_WEBHOOK_MAX_BODY_BYTES,
  installRequestBodyLimitGuard,
  isRequestBodyLimitError,
  readJsonBodyWithLimit,
  readJsonWebhookBodyOrReject,
  readRequestBodyWithLimit,
  readWebhookBodyOrReject,
  requestBodyErrorToText,
} from "../webhooks/body.ts";
export { isLoopbackHost, isTrustedProxyAddress, resolveClientIp } from "../webhooks/client-address.ts";
export { applyBasicWebhookRequestGuards, beginWebhookRequestPipelineOrReject } from "../webhooks/guards.ts";
export {
  createFixedWindowRateLimiter,
  createWebhookAnomalyTracker,
  createWebhookInFlightLimiter,
  WEBHOOK_ANOMALY_COUNTER_DEFAULTS,
  WEBHOOK_RATE_LIMIT_DEFAULTS,
} from "../webhooks/limits.ts";
export {
  normalizeWebhookPath,
  registerPluginHttpRoute,
  registerWebhookTarget,
  registerWebhookTargetWithPluginRoute,
  resolveSingleWebhookTarget,
  resolveWebhookPath,
  resolveWebhookTargets,
  resolveWebhookTargetWithAuthOrReject,
  resolveWebhookTargetWithAuthOrRejectSync,
  withResolvedWebhookRequestPipeline,
} from "../webhooks/targets.ts";
