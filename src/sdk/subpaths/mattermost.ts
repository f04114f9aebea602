export { resolveAllowlistMatchSimple } from "../access/allow-lists.ts";
export {
  evaluateSenderGroupAccessForPolicy,
  type GroupPolicy,
  resolveAllowlistProviderRuntimeGroupPolicy,
  resolveDefaultGroupPolicy,
  warnMissingProviderGroupPolicyFallbackOnce,
} from "../access/group-policy.ts";
export {
  DM_GROUP_ACCESS_REASON,
  resolveDmGroupAccessWithLists,
  resolveEffectiveAllowFromLists,
} from "../access/senders.ts";
export { resolveThreadSessionKeys } from "../access/session-keys.ts";
export { DEFAULT_ACCOUNT_ID, normalizeAccountId } from "../accounts/account-id.ts";
export { isDangerousNameMatchingEnabled, resolveChannelMediaMaxBytes } from "../accounts/config-adapters.ts";
export { buildChannelConfigSchema, requireOpenAllowFrom } from "../accounts/config-schema.ts";
export type { ChannelDirectoryEntry } from "../accounts/directory.ts";
export {
  applyAccountNameToChannelSection,
  applySetupAccountConfigPatch,
  deleteAccountFromConfigSection,
  migrateBaseNameToDefaultAccount,
  setAccountEnabledInConfigSection,
} from "../accounts/edit.ts";
export { createAccountListHelpers } from "../accounts/resolve.ts";
export { buildComputedAccountStatusSnapshot } from "../accounts/status.ts";
export {
  BlockStreamingCoalesceSchema,
  DmPolicySchema,
  GroupPolicySchema,
  MarkdownConfigSchema,
} from "../accounts/zod-schemas.ts";
export { loadSessionStore, resolveStorePath } from "../agent/members.ts";
export { formatPairingApproveHint } from "../channels/chat-plugin.ts";
export { resolveControlCommandGate } from "../channels/command-gate.ts";
export type {
  ChannelAccountSnapshot,
  ChannelMessageActionAdapter,
  ChannelPlugin,
  ReplyPayload,
  RuntimeEnv,
} from "../channels/contract.ts";
export { createAccountStatusSink } from "../channels/lifecycle.ts";
export { createChannelPairingController } from "../channels/pairing.ts";
export { createChannelReplyPipeline } from "../channels/reply-pipeline.ts";
export { emptyPluginConfigSchema } from "../entry/config-schema.ts";
export type { OpenClawPluginApi } from "../entry/plugin-entry.ts";
export { getAgentScopedMediaLocalRoots, loadOutboundMediaFromUrl } from "../files/media.ts";
export { readStoreAllowFromForDmPolicy } from "../host/pairing.ts";
export type { WizardPrompter } from "../providers/types.ts";
export { logInboundDrop, logTypingFailure } from "../replies/feedback.ts";
export {
  buildPendingHistoryContextFromMap,
  clearHistoryEntries as clearHistoryEntriesIfEnabled,
  DEFAULT_GROUP_HISTORY_LIMIT,
  type HistoryEntry,
  recordPendingHistoryEntry as recordPendingHistoryEntryIfEnabled,
} from "../replies/history.ts";
export { buildMediaPayload as buildAgentMediaPayload } from "../replies/payloads.ts";
export {
  buildSingleChannelSecretPromptState,
  promptSingleChannelSecretInput,
  runSingleChannelSecretStep,
} from "../setup/prompts.ts";
export { parseStrictPositiveInteger } from "../values/numbers.ts";
export { createDedupeCache } from "../values/recent.ts";
export { isRequestBodyLimitError, readRequestBodyWithLimit } from "../webhooks/body.ts";
export { isLoopbackHost, isTrustedProxyAddress, resolveClientIp } from "../webhooks/client-address.ts";
export { registerPluginHttpRoute } from "../webhooks/targets.ts";
