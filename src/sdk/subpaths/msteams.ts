export {
  type AllowlistMatch,
  mergeAllowlist,
  resolveAllowlistMatchSimple,
  summarizeMapping,
} from "../access/allow-lists.ts";
export {
  evaluateSenderGroupAccessForPolicy,
  type GroupPolicy,
  resolveAllowlistProviderRuntimeGroupPolicy,
  resolveDefaultGroupPolicy,
  resolveSenderScopedGroupPolicy,
  resolveToolsBySender,
} from "../access/group-policy.ts";
export { resolveDmGroupAccessWithLists, resolveEffectiveAllowFromLists } from "../access/senders.ts";
export {
  buildChannelKeyCandidates,
  normalizeChannelSlug,
  resolveChannelEntryMatchWithFallback,
  resolveNestedAllowlistDecision,
} from "../access/targets.ts";
export { DEFAULT_ACCOUNT_ID } from "../accounts/account-id.ts";
export { isDangerousNameMatchingEnabled, resolveChannelMediaMaxBytes } from "../accounts/config-adapters.ts";
export { buildChannelConfigSchema } from "../accounts/config-schema.ts";
export type { ChannelDirectoryEntry } from "../accounts/directory.ts";
export {
  buildBaseChannelStatusSummary,
  buildProbeChannelStatusSummary,
  buildRuntimeAccountStatusSnapshot,
  createDefaultChannelRuntimeState,
} from "../accounts/status.ts";
export { resolveControlCommandGate } from "../channels/command-gate.ts";
export type { ChannelOutboundAdapter, ChannelPlugin, ReplyPayload, RuntimeEnv } from "../channels/contract.ts";
export { resolveMentionGating } from "../channels/mentions.ts";
export { createChannelPairingController } from "../channels/pairing.ts";
export { createChannelReplyPipeline } from "../channels/reply-pipeline.ts";
export type { ChunkMode, MarkdownTableMode } from "../channels/text.ts";
export { emptyPluginConfigSchema } from "../entry/config-schema.ts";
export type { OpenClawPluginApi } from "../entry/plugin-entry.ts";
export { readJsonFileWithFallback, writeJsonFileAtomically } from "../files/json-files.ts";
export { withFileLock } from "../files/locks.ts";
export { detectMime, extensionForMime, loadOutboundMediaFromUrl, loadWebMedia } from "../files/media.ts";
export { readStoreAllowFromForDmPolicy } from "../host/pairing.ts";
export { resolveInboundSessionEnvelopeContext } from "../ingress/turns.ts";
export {
  buildHostnameAllowlistPolicyFromSuffixAllowlist,
  fetchWithSsrFGuard,
  isPrivateIpAddress,
  type SsrFPolicy,
} from "../network/ssrf.ts";
export type { WizardPrompter } from "../providers/types.ts";
export { logInboundDrop, logTypingFailure } from "../replies/feedback.ts";
export {
  buildPendingHistoryContextFromMap,
  clearHistoryEntries as clearHistoryEntriesIfEnabled,
  DEFAULT_GROUP_HISTORY_LIMIT,
  type HistoryEntry,
  recordPendingHistoryEntry as recordPendingHistoryEntryIfEnabled,
} from "../replies/history.ts";
export { buildMediaPayload, resolveOutboundMediaUrls, resolveSendableOutboundReplyParts } from "../replies/payloads.ts";
export {
  hasConfiguredSecretInput,
  normalizeResolvedSecretInputString,
  normalizeSecretInputString,
} from "../secrets/input.ts";
export {
  addWildcardAllowFrom,
  mergeAllowFromEntries,
  setTopLevelChannelAllowFrom,
  setTopLevelChannelDmPolicyWithAllowFrom,
  setTopLevelChannelGroupPolicy,
} from "../setup/dm-policy.ts";
export { formatDocsLink, PAIRING_APPROVED_MESSAGE } from "../setup/wording.ts";
export { isSilentReplyText, SILENT_REPLY_TOKEN } from "../text/visible.ts";
export { normalizeStringEntries, splitSetupEntries } from "../values/strings.ts";
export { sleep } from "../values/waiting.ts";
export { DEFAULT_WEBHOOK_MAX_BODY_BYTES } from "../webhooks/body.ts";
