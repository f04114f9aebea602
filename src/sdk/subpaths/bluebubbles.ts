export { isAllowedParsedChatSender } from "../access/allow-lists.ts";
export type { GroupPolicy } from "../access/group-policy.ts";
export { DM_GROUP_ACCESS_REASON, resolveDmGroupAccessWithLists } from "../access/senders.ts";
export {
  parseChatAllowTargetPrefixes,
  parseChatTargetPrefixesOrThrow,
  resolveServicePrefixedAllowTarget,
  resolveServicePrefixedTarget,
} from "../access/targets.ts";
export { DEFAULT_ACCOUNT_ID, normalizeAccountId } from "../accounts/account-id.ts";
export { mapAllowFromEntries, resolveChannelMediaMaxBytes } from "../accounts/config-adapters.ts";
export { buildChannelConfigSchema } from "../accounts/config-schema.ts";
export {
  applyAccountNameToChannelSection,
  deleteAccountFromConfigSection,
  migrateBaseNameToDefaultAccount,
  patchScopedAccountConfig,
  setAccountEnabledInConfigSection,
} from "../accounts/edit.ts";
export { createAccountListHelpers } from "../accounts/resolve.ts";
export { buildComputedAccountStatusSnapshot, buildProbeChannelStatusSummary } from "../accounts/status.ts";
export { MarkdownConfigSchema, ToolPolicySchema } from "../accounts/zod-schemas.ts";
export { formatPairingApproveHint } from "../channels/chat-plugin.ts";
export { resolveControlCommandGate } from "../channels/command-gate.ts";
export type { ChannelAccountSnapshot, ChannelMessageActionAdapter, ChannelPlugin } from "../channels/contract.ts";
export { createChannelPairingController } from "../channels/pairing.ts";
export { createChannelReplyPipeline } from "../channels/reply-pipeline.ts";
export { emptyPluginConfigSchema } from "../entry/config-schema.ts";
export type { OpenClawPluginApi } from "../entry/plugin-entry.ts";
export { readStoreAllowFromForDmPolicy } from "../host/pairing.ts";
export { resolveRequestUrl } from "../network/ssrf.ts";
export type { WizardPrompter } from "../providers/types.ts";
export { logAckFailure, logInboundDrop, logTypingFailure, resolveAckReaction } from "../replies/feedback.ts";
export {
  evictOldHistoryKeys,
  type HistoryEntry,
  recordPendingHistoryEntry as recordPendingHistoryEntryIfEnabled,
} from "../replies/history.ts";
export {
  addWildcardAllowFrom,
  mergeAllowFromEntries,
  setTopLevelChannelDmPolicyWithAllowFrom,
} from "../setup/dm-policy.ts";
export { formatDocsLink, PAIRING_APPROVED_MESSAGE } from "../setup/wording.ts";
export { stripMarkdown } from "../text/markdown.ts";
export { createActionGate, extractToolSend, readReactionParams } from "../tools/actions.ts";
export { jsonResult, readBooleanParam, readNumberParam, readStringParam } from "../tools/params.ts";
export { parseFiniteNumber } from "../values/numbers.ts";
export { readWebhookBodyOrReject } from "../webhooks/body.ts";
export { createWebhookInFlightLimiter } from "../webhooks/limits.ts";
export {
  normalizeWebhookPath,
  registerWebhookTargetWithPluginRoute,
  resolveWebhookTargets,
  resolveWebhookTargetWithAuthOrRejectSync,
  withResolvedWebhookRequestPipeline,
} from "../webhooks/targets.ts";
