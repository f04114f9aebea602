export { DEFAULT_ACCOUNT_ID } from "../accounts/account-id.ts";
export { mapAllowFromEntries } from "../accounts/config-adapters.ts";
export { buildChannelConfigSchema } from "../accounts/config-schema.ts";
export {
  buildComputedAccountStatusSnapshot,
  collectStatusIssuesFromLastError,
  createDefaultChannelRuntimeState,
} from "../accounts/status.ts";
export { MarkdownConfigSchema } from "../accounts/zod-schemas.ts";
export { formatPairingApproveHint } from "../channels/chat-plugin.ts";
export type { ChannelPlugin, ChannelSetupAdapter } from "../channels/contract.ts";
export { createChannelReplyPipeline } from "../channels/reply-pipeline.ts";
export { emptyPluginConfigSchema } from "../entry/config-schema.ts";
export type { OpenClawPluginApi } from "../entry/plugin-entry.ts";
export { createDirectDmPreCryptoGuardPolicy } from "../ingress/floods.ts";
export { dispatchInboundDirectDm as dispatchInboundDirectDmWithRuntime } from "../ingress/turns.ts";
export { isBlockedHostnameOrIp } from "../network/ssrf.ts";
export { readJsonBodyWithLimit, requestBodyErrorToText } from "../webhooks/body.ts";
export { createFixedWindowRateLimiter } from "../webhooks/limits.ts";
