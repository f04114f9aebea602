export {
  GROUP_POLICY_BLOCKED_LABEL,
  type GroupPolicy,
  resolveAllowlistProviderRuntimeGroupPolicy,
  resolveDefaultGroupPolicy,
  warnMissingProviderGroupPolicyFallbackOnce,
} from "../access/group-policy.ts";
export { resolveEffectiveAllowFromLists } from "../access/senders.ts";
export { DEFAULT_ACCOUNT_ID } from "../accounts/account-id.ts";
export { isDangerousNameMatchingEnabled } from "../accounts/config-adapters.ts";
export { buildChannelConfigSchema, requireOpenAllowFrom } from "../accounts/config-schema.ts";
export {
  deleteAccountFromConfigSection,
  patchScopedAccountConfig,
  setAccountEnabledInConfigSection,
} from "../accounts/edit.ts";
export { createAccountListHelpers } from "../accounts/resolve.ts";
export { buildBaseAccountStatusSnapshot, buildBaseChannelStatusSummary } from "../accounts/status.ts";
export {
  BlockStreamingCoalesceSchema,
  DmConfigSchema,
  DmPolicySchema,
  GroupPolicySchema,
  MarkdownConfigSchema,
  ReplyRuntimeConfigSchemaShape,
  ToolPolicySchema,
} from "../accounts/zod-schemas.ts";
export { formatPairingApproveHint } from "../channels/chat-plugin.ts";
export { resolveControlCommandGate } from "../channels/command-gate.ts";
export type { ChannelPlugin, RuntimeEnv } from "../channels/contract.ts";
export { createAccountStatusSink, runPassiveAccountLifecycle } from "../channels/lifecycle.ts";
export { createChannelPairingController } from "../channels/pairing.ts";
export { createChannelReplyPipeline } from "../channels/reply-pipeline.ts";
export { emptyPluginConfigSchema } from "../entry/config-schema.ts";
export type { OpenClawPluginApi } from "../entry/plugin-entry.ts";
export { createLoggerBackedRuntime } from "../host/logging.ts";
export { readStoreAllowFromForDmPolicy } from "../host/pairing.ts";
export { dispatchInboundReplyWithBase } from "../ingress/turns.ts";
export type { WizardPrompter } from "../providers/types.ts";
export { logInboundDrop } from "../replies/feedback.ts";
export {
  createNormalizedOutboundDeliverer,
  deliverFormattedTextWithAttachments,
  formatTextWithAttachmentLinks,
  type OutboundReplyPayload,
  resolveOutboundMediaUrls,
} from "../replies/payloads.ts";
export { normalizeResolvedSecretInputString } from "../secrets/input.ts";
export {
  addWildcardAllowFrom,
  setTopLevelChannelAllowFrom,
  setTopLevelChannelDmPolicyWithAllowFrom,
} from "../setup/dm-policy.ts";
export { formatDocsLink, PAIRING_APPROVED_MESSAGE } from "../setup/wording.ts";
export { parseOptionalDelimitedEntries } from "../values/strings.ts";
