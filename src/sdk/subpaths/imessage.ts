export { resolveAllowlistProviderRuntimeGroupPolicy, resolveDefaultGroupPolicy } from "../access/group-policy.ts";
export { DEFAULT_ACCOUNT_ID, normalizeAccountId } from "../accounts/account-id.ts";
export { resolveChannelMediaMaxBytes } from "../accounts/config-adapters.ts";
export { buildChannelConfigSchema } from "../accounts/config-schema.ts";
export {
  applyAccountNameToChannelSection,
  deleteAccountFromConfigSection,
  migrateBaseNameToDefaultAccount,
  setAccountEnabledInConfigSection,
} from "../accounts/edit.ts";
export { buildComputedAccountStatusSnapshot, collectStatusIssuesFromLastError } from "../accounts/status.ts";
export { formatPairingApproveHint } from "../channels/chat-plugin.ts";
export type { ChannelPlugin } from "../channels/contract.ts";
export { emptyPluginConfigSchema, type OpenClawPluginApi } from "../entry/plugin-entry.ts";
export { getChatChannelMeta } from "../host/gateway.ts";
export { formatDocsLink, PAIRING_APPROVED_MESSAGE } from "../setup/wording.ts";
export { normalizeStringEntries as formatTrimmedAllowFromEntries } from "../values/strings.ts";
