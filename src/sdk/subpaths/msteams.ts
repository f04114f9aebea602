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
export type { WizardPrompter } from "../setup/prompts.ts";
export { formatDocsLink, PAIRING_APPROVED_MESSAGE } from "../setup/wording.ts";
export { normalizeStringEntries, splitSetupEntries } from "../values/strings.ts";
export { sleep } from "../values/waiting.ts";
export { DEFAULT_WEBHOOK_MAX_BODY_BYTES } from "../webhooks/body.ts";
