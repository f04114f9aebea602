export {
  evaluateGroupRouteAccessForPolicy,
  GROUP_POLICY_BLOCKED_LABEL,
  resolveAllowlistProviderRuntimeGroupPolicy,
  resolveDefaultGroupPolicy,
  resolveSenderScopedGroupPolicy,
  warnMissingProviderGroupPolicyFallbackOnce,
} from "../access/group-policy.ts";
export { resolveDmGroupAccessWithLists } from "../access/senders.ts";
export { missingTargetError } from "../access/targets.ts";
export { DEFAULT_ACCOUNT_ID, normalizeAccountId } from "../accounts/account-id.ts";
export { isDangerousNameMatchingEnabled, resolveChannelMediaMaxBytes } from "../accounts/config-adapters.ts";
export { buildChannelConfigSchema } from "../accounts/config-schema.ts";
export { listDirectoryGroupEntriesFromMapKeys, listDirectoryUserEntriesFromAllowFrom } from "../accounts/directory.ts";
export {
  applyAccountNameToChannelSection,
  applySetupAccountConfigPatch,
  deleteAccountFromConfigSection,
  migrateBaseNameToDefaultAccount,
  setAccountEnabledInConfigSection,
} from "../accounts/edit.ts";
export { createAccountListHelpers } from "../accounts/resolve.ts";
export { buildComputedAccountStatusSnapshot, type ChannelStatusIssue } from "../accounts/status.ts";
export { formatPairingApproveHint } from "../channels/chat-plugin.ts";
export type { ChannelAccountSnapshot, ChannelMessageActionAdapter, ChannelPlugin } from "../channels/contract.ts";
export { createAccountStatusSink, runPassiveAccountLifecycle } from "../channels/lifecycle.ts";
export { resolveMentionGatingWithBypass } from "../channels/mentions.ts";
export { createChannelPairingController } from "../channels/pairing.ts";
export { createChannelReplyPipeline } from "../channels/reply-pipeline.ts";
export { emptyPluginConfigSchema } from "../entry/config-schema.ts";
export type { OpenClawPluginApi } from "../entry/plugin-entry.ts";
export { resolveInboundRouteEnvelopeBuilderWithRuntime } from "../ingress/turns.ts";
export { fetchWithSsrFGuard } from "../network/ssrf.ts";
export type { WizardPrompter } from "../providers/types.ts";
export { isSecretRef } from "../secrets/input.ts";
export {
  addWildcardAllowFrom,
  mergeAllowFromEntries,
  setTopLevelChannelDmPolicyWithAllowFrom,
} from "../setup/dm-policy.ts";
export { formatDocsLink, PAIRING_APPROVED_MESSAGE } from "../setup/wording.ts";
export { createActionGate, extractToolSend, readReactionParams } from "../tools/actions.ts";
export { jsonResult, readNumberParam, readStringParam } from "../tools/params.ts";
export { splitSetupEntries } from "../values/strings.ts";
export { readJsonWebhookBodyOrReject } from "../webhooks/body.ts";
export { beginWebhookRequestPipelineOrReject } from "../webhooks/guards.ts";
export { createWebhookInFlightLimiter, type WebhookInFlightLimiter } from "../webhooks/limits.ts";
export {
  registerWebhookTargetWithPluginRoute,
  resolveWebhookPath,
  resolveWebhookTargets,
  resolveWebhookTargetWithAuthOrReject,
  withResolvedWebhookRequestPipeline,
} from "../webhooks/targets.ts";
