export {
  type AllowlistMatch,
  compileAllowlist,
  mergeAllowlist,
  resolveAllowlistMatchByCandidates,
  summarizeMapping,
} from "../access/allow-lists.ts";
export {
  evaluateGroupRouteAccessForPolicy,
  GROUP_POLICY_BLOCKED_LABEL,
  type GroupPolicy,
  resolveAllowlistProviderRuntimeGroupPolicy,
  resolveDefaultGroupPolicy,
  resolveSenderScopedGroupPolicy,
  warnMissingProviderGroupPolicyFallbackOnce,
} from "../access/group-policy.ts";
export { resolveAgentIdFromSessionKey } from "../access/session-keys.ts";
export { buildChannelKeyCandidates, resolveChannelEntryMatch } from "../access/targets.ts";
export { DEFAULT_ACCOUNT_ID, normalizeAccountId, normalizeOptionalAccountId } from "../accounts/account-id.ts";
export { buildChannelConfigSchema } from "../accounts/config-schema.ts";
export type { ChannelDirectoryEntry } from "../accounts/directory.ts";
export {
  applyAccountNameToChannelSection,
  deleteAccountFromConfigSection,
  setAccountEnabledInConfigSection,
} from "../accounts/edit.ts";
export { createAccountListHelpers } from "../accounts/resolve.ts";
export {
  buildComputedAccountStatusSnapshot,
  buildProbeChannelStatusSummary,
  collectStatusIssuesFromLastError,
} from "../accounts/status.ts";
export { buildSecretInputSchema, MarkdownConfigSchema, ToolPolicySchema } from "../accounts/zod-schemas.ts";
export { formatPairingApproveHint } from "../channels/chat-plugin.ts";
export { resolveControlCommandGate } from "../channels/command-gate.ts";
export type {
  ChannelMessageActionAdapter,
  ChannelOutboundAdapter,
  ChannelPlugin,
  ReplyPayload,
  RuntimeEnv,
} from "../channels/contract.ts";
export { createChannelPairingController } from "../channels/pairing.ts";
export {
  createChannelReplyPipeline,
  createReplyPrefixOptions,
  createTypingCallbacks,
} from "../channels/reply-pipeline.ts";
export type { MarkdownTableMode } from "../channels/text.ts";
export { emptyPluginConfigSchema } from "../entry/config-schema.ts";
export type { OpenClawPluginApi } from "../entry/plugin-entry.ts";
export { readJsonFileWithFallback, writeJsonFileAtomically } from "../files/json-files.ts";
export { getAgentScopedMediaLocalRoots } from "../files/media.ts";
export { createLoggerBackedRuntime } from "../host/logging.ts";
export { runPluginCommandWithTimeout } from "../host/members.ts";
export {
  getSessionBindingService,
  registerSessionBindingAdapter,
  resolveThreadBindingIdleTimeoutMsForChannel,
  resolveThreadBindingMaxAgeMsForChannel,
  type SessionBindingRecord,
  unregisterSessionBindingAdapter,
} from "../host/session-bindings.ts";
export { fetchWithSsrFGuard, isBlockedHostnameOrIp as isPrivateOrLoopbackHost } from "../network/ssrf.ts";
export type { WizardPrompter } from "../providers/types.ts";
export { logInboundDrop, logTypingFailure, resolveAckReaction } from "../replies/feedback.ts";
export {
  hasConfiguredSecretInput,
  normalizeResolvedSecretInputString,
  normalizeSecretInputString,
  type SecretInput,
} from "../secrets/input.ts";
export { redactSensitiveText } from "../secrets/redact.ts";
export { addWildcardAllowFrom, mergeAllowFromEntries, setTopLevelChannelGroupPolicy } from "../setup/dm-policy.ts";
export {
  buildSingleChannelSecretPromptState,
  promptAccountId,
  promptSingleChannelSecretInput,
} from "../setup/prompts.ts";
export { formatDocsLink, formatResolvedUnresolvedNote, PAIRING_APPROVED_MESSAGE } from "../setup/wording.ts";
export { createActionGate, readReactionParams } from "../tools/actions.ts";
export { jsonResult, readNumberParam, readStringArrayParam, readStringParam } from "../tools/params.ts";
export { normalizeStringEntries } from "../values/strings.ts";
