export { DEFAULT_ACCOUNT_ID, normalizeAccountId } from "../accounts/account-id.ts";
export { buildChannelConfigSchema } from "../accounts/config-schema.ts";
export { applyAccountNameToChannelSection, patchScopedAccountConfig } from "../accounts/edit.ts";
export { buildComputedAccountStatusSnapshot } from "../accounts/status.ts";
export type {
  ChannelAccountSnapshot,
  ChannelOutboundAdapter,
  ChannelPlugin,
  ReplyPayload,
  RuntimeEnv,
} from "../channels/contract.ts";
export { createChannelReplyPipeline } from "../channels/reply-pipeline.ts";
export { emptyPluginConfigSchema } from "../entry/config-schema.ts";
export type { OpenClawPluginApi } from "../entry/plugin-entry.ts";
export { createLoggerBackedRuntime } from "../host/logging.ts";
export { fetchWithSsrFGuard, isBlockedHostnameOrIp, SsrFBlockedError, type SsrFPolicy } from "../network/ssrf.ts";
export type { WizardPrompter } from "../providers/types.ts";
export { formatDocsLink } from "../setup/wording.ts";
export { createDedupeCache } from "../values/recent.ts";
