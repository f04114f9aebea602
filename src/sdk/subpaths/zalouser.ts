export { formatAllowFromLowercase, mergeAllowlist, summarizeMapping } from "../access/allow-lists.ts";
export {
  evaluateGroupRouteAccessForPolicy,
  resolveDefaultGroupPolicy,
  resolveOpenProviderRuntimeGroupPolicy,
  resolveSenderScopedGroupPolicy,
  warnMissingProviderGroupPolicyFallbackOnce,
} from "../access/group-policy.ts";
export { resolveSenderCommandAuthorization } from "../access/senders.ts";
export { isNumericTargetId } from "../access/targets.ts";
export { DEFAULT_ACCOUNT_ID, normalizeAccountId } from "../accounts/account-id.ts";
export { isDangerousNameMatchingEnabled } from "../accounts/config-adapters.ts";
export { buildChannelConfigSchema } from "../accounts/config-schema.ts";
export type { ChannelDirectoryEntry } from "../accounts/directory.ts";
export {
  applyAccountNameToChannelSection,
  applySetupAccountConfigPatch,
  deleteAccountFromConfigSection,
  migrateBaseNameToDefaultAccount,
  patchScopedAccountConfig,
  setAccountEnabledInConfigSection,
} from "../accounts/edit.ts";
export { createAccountListHelpers } from "../accounts/resolve.ts";
export { buildBaseAccountStatusSnapshot, type ChannelStatusIssue } from "../accounts/status.ts";
export { MarkdownConfigSchema, ToolPolicySchema } from "../accounts/zod-schemas.ts";
export { formatPairingApproveHint } from "../channels/chat-plugin.ts";
export type {
  ChannelAccountSnapshot,
  ChannelMessageActionAdapter,
  ChannelPlugin,
  ReplyPayload,
  RuntimeEnv,
} from "../channels/contract.ts";
export { resolveMentionGatingWithBypass } from "../channels/mentions.ts";
export { createChannelPairingController } from "../channels/pairing.ts";
export { createChannelReplyPipeline } from "../channels/reply-pipeline.ts";
export { chunkText as chunkTextForOutbound, type MarkdownTableMode } from "../channels/text.ts";
export { emptyPluginConfigSchema } from "../entry/config-schema.ts";
export type { OpenClawPluginApi } from "../entry/plugin-entry.ts";
export { loadOutboundMediaFromUrl } from "../files/media.ts";
export { resolvePreferredOpenClawTmpDir } from "../files/places.ts";
export type { WizardPrompter } from "../providers/types.ts";
export {
  deliverTextOrMediaReply,
  type OutboundReplyPayload,
  resolveOutboundMediaUrls,
  resolveSendableOutboundReplyParts,
  sendMediaWithLeadingCaption,
  sendPayloadWithChunkedTextAndMedia,
} from "../replies/payloads.ts";
export { buildChannelSendResult } from "../replies/results.ts";
export {
  addWildcardAllowFrom,
  mergeAllowFromEntries,
  setTopLevelChannelDmPolicyWithAllowFrom,
} from "../setup/dm-policy.ts";
export { formatResolvedUnresolvedNote } from "../setup/wording.ts";
