// The old root of the SDK. The build loads each part when it is first read.

export { KeyedQueue as KeyedAsyncQueue } from "../../core/keyed-queue.ts";
export {
  compileAllowlist,
  formatAllowFromLowercase,
  formatNormalizedAllowFromEntries,
  isAllowedParsedChatSender,
  isNormalizedSenderAllowed,
  mergeAllowlist,
  resolveAllowlistMatchByCandidates,
  resolveAllowlistMatchSimple,
  summarizeMapping,
} from "../access/allow-lists.ts";
export {
  evaluateGroupRouteAccessForPolicy,
  evaluateMatchedGroupAccessForPolicy,
  evaluateSenderGroupAccess,
  evaluateSenderGroupAccessForPolicy,
  GROUP_POLICY_BLOCKED_LABEL,
  resolveAllowlistProviderRuntimeGroupPolicy,
  resolveChannelGroupToolsPolicy,
  resolveDefaultGroupPolicy,
  resolveOpenProviderRuntimeGroupPolicy,
  resolveSenderScopedGroupPolicy,
  resolveToolsBySender,
  warnMissingProviderGroupPolicyFallbackOnce,
} from "../access/group-policy.ts";
export {
  DM_GROUP_ACCESS_REASON,
  resolveDirectDmAuthorizationOutcome,
  resolveDmGroupAccessWithLists,
  resolveEffectiveAllowFromLists,
  resolveSenderCommandAuthorization,
  resolveSenderCommandAuthorizationWithRuntime,
} from "../access/senders.ts";
export {
  buildChannelOutboundSessionRoute,
  buildThreadAwareOutboundSessionRoute,
  normalizeAgentId,
  recoverCurrentThreadSessionId,
  resolveAgentIdFromSessionKey,
  resolveThreadSessionKeys,
} from "../access/session-keys.ts";
export {
  buildChannelKeyCandidates,
  isNumericTargetId,
  missingTargetError,
  normalizeChannelSlug,
  parseChatAllowTargetPrefixes,
  parseChatTargetPrefixesOrThrow,
  resolveChannelEntryMatch,
  resolveChannelEntryMatchWithFallback,
  resolveNestedAllowlistDecision,
  resolveServicePrefixedAllowTarget,
  resolveServicePrefixedTarget,
  stripChannelTargetPrefix,
  stripTargetKindPrefix,
} from "../access/targets.ts";
export {
  buildOpenGroupPolicyConfigureRouteAllowlistWarning,
  buildOpenGroupPolicyRestrictSendersWarning,
  buildOpenGroupPolicyWarning,
  collectAllowlistProviderGroupPolicyWarnings,
  collectAllowlistProviderRestrictSendersWarnings,
  collectOpenGroupPolicyRestrictSendersWarnings,
  collectOpenGroupPolicyRouteAllowlistWarnings,
  collectOpenProviderGroupPolicyWarnings,
  composeAccountWarningCollectors,
  composeWarningCollectors,
  createAllowlistProviderGroupPolicyWarningCollector,
  createAllowlistProviderRestrictSendersWarningCollector,
  createAllowlistProviderRouteAllowlistWarningCollector,
  createConditionalWarningCollector,
  createOpenGroupPolicyRestrictSendersWarningCollector,
  createOpenProviderGroupPolicyWarningCollector,
  createRestrictSendersChannelSecurity,
  createScopedDmSecurityResolver,
  projectAccountConfigWarningCollector,
  projectAccountWarningCollector,
  projectConfigAccountIdWarningCollector,
  projectConfigWarningCollector,
  projectWarningCollector,
} from "../access/warnings.ts";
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
  MarkdownTableModeSchema,
  ReplyRuntimeConfigSchemaShape,
  ToolPolicySchema,
} from "../accounts/zod-schemas.ts";
export { delegateCompactionToRuntime } from "../agent/compaction.ts";
export { loadSessionStore, resolveStorePath } from "../agent/members.ts";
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
  createReplyPrefixOptions as createReplyPrefixContext,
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
export { definePluginEntry } from "../entry/plugin-entry.ts";
export { createPluginRuntimeStore } from "../entry/runtime-store.ts";
export type * from "../entry/types.ts";
export { readJsonFileWithFallback, writeJsonFileAtomically } from "../files/json-files.ts";
export { withFileLock } from "../files/locks.ts";
export {
  detectMime,
  extensionForMime,
  getAgentScopedMediaLocalRoots,
  getDefaultMediaLocalRoots,
  loadOutboundMediaFromUrl,
  loadWebMedia,
} from "../files/media.ts";
export { resolvePreferredOpenClawTmpDir, withTempDownloadPath } from "../files/places.ts";
export { createPersistentDedupe } from "../host/dedupe.ts";
export { type DiagnosticEventPayload, onDiagnosticEvent } from "../host/events.ts";
export { createLoggerBackedRuntime, createSubsystemLogger } from "../host/logging.ts";
export { buildMemorySystemPromptAddition, runPluginCommandWithTimeout } from "../host/members.ts";
export { readStoreAllowFromForDmPolicy } from "../host/pairing.ts";
export {
  getSessionBindingService,
  registerSessionBindingAdapter,
  resolveThreadBindingIdleTimeoutMsForChannel,
  resolveThreadBindingMaxAgeMsForChannel,
  unregisterSessionBindingAdapter,
} from "../host/session-bindings.ts";
export { createDirectDmPreCryptoGuardPolicy } from "../ingress/floods.ts";
export {
  dispatchInboundDirectDm as dispatchInboundDirectDmWithRuntime,
  dispatchInboundReplyWithBase,
  resolveInboundRouteEnvelopeBuilderWithRuntime,
  resolveInboundSessionEnvelopeContext,
} from "../ingress/turns.ts";
export {
  buildHostnameAllowlistPolicyFromSuffixAllowlist,
  fetchWithSsrFGuard,
  isBlockedHostnameOrIp as isPrivateOrLoopbackHost,
  isBlockedHostnameOrIp,
  isPrivateIpAddress,
  resolveRequestUrl,
  SsrFBlockedError,
} from "../network/ssrf.ts";
export type {
  ProviderAuthContext,
  ProviderAuthResult,
  ProviderRuntimeModel,
  WizardPrompter,
} from "../providers/types.ts";
export {
  logAckFailure,
  logInboundDrop,
  logTypingFailure,
  resolveAckReaction,
  resolveAgentOutboundIdentity,
} from "../replies/feedback.ts";
export {
  buildHistoryContext,
  buildHistoryContextFromEntries,
  buildHistoryContextFromMap,
  buildPendingHistoryContextFromMap,
  clearHistoryEntries as clearHistoryEntriesIfEnabled,
  clearHistoryEntries,
  DEFAULT_GROUP_HISTORY_LIMIT,
  evictOldHistoryKeys,
  recordPendingHistoryEntry as recordPendingHistoryEntryIfEnabled,
  recordPendingHistoryEntry,
} from "../replies/history.ts";
export {
  buildMediaPayload as buildAgentMediaPayload,
  buildMediaPayload,
  createNormalizedOutboundDeliverer,
  deliverFormattedTextWithAttachments,
  deliverTextOrMediaReply,
  formatTextWithAttachmentLinks,
  resolveOutboundMediaUrls,
  resolveSendableOutboundReplyParts,
  sendMediaWithLeadingCaption,
  sendPayloadWithChunkedTextAndMedia,
} from "../replies/payloads.ts";
export { buildChannelSendResult } from "../replies/results.ts";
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
  resolveAccountIdForConfigure,
  runSingleChannelSecretStep,
} from "../setup/prompts.ts";
export { formatDocsLink, formatResolvedUnresolvedNote, PAIRING_APPROVED_MESSAGE } from "../setup/wording.ts";
export { stripMarkdown } from "../text/markdown.ts";
export { isSilentReplyText, SILENT_REPLY_TOKEN } from "../text/visible.ts";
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
