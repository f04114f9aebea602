export { DEFAULT_ACCOUNT_ID, normalizeAccountId } from "../accounts/account-id.ts";
export { buildChannelConfigSchema } from "../accounts/config-schema.ts";
export type { ChannelStatusIssue } from "../accounts/status.ts";
export { MarkdownConfigSchema } from "../accounts/zod-schemas.ts";
export type {
  ChannelAccountSnapshot,
  ChannelGatewayContext,
  ChannelMessageActionAdapter,
  ChannelOutboundAdapter,
  ChannelOutboundContext,
  ChannelPlugin,
  ReplyPayload,
  RuntimeEnv,
} from "../channels/contract.ts";
export { createChannelReplyPipeline } from "../channels/reply-pipeline.ts";
export { emptyPluginConfigSchema } from "../entry/config-schema.ts";
export type { OpenClawPluginApi } from "../entry/plugin-entry.ts";
export type { WizardPrompter } from "../providers/types.ts";
export { formatDocsLink } from "../setup/wording.ts";
