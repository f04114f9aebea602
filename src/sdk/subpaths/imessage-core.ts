export {
  parseChatAllowTargetPrefixes,
  parseChatTargetPrefixesOrThrow,
  resolveServicePrefixedAllowTarget,
  resolveServicePrefixedTarget,
} from "../access/targets.ts";
export { DEFAULT_ACCOUNT_ID } from "../accounts/account-id.ts";
export { buildChannelConfigSchema } from "../accounts/config-schema.ts";
export { deleteAccountFromConfigSection, setAccountEnabledInConfigSection } from "../accounts/edit.ts";
export type { ChannelPlugin } from "../channels/contract.ts";
export { getChatChannelMeta } from "../host/gateway.ts";
export { normalizeStringEntries as formatTrimmedAllowFromEntries } from "../values/strings.ts";
