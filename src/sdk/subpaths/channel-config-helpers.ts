export { createScopedDmSecurityResolver } from "../access/security.ts";
export {
  collectAllowlistProviderGroupPolicyWarnings,
  collectAllowlistProviderRestrictSendersWarnings,
  collectOpenGroupPolicyRouteAllowlistWarnings,
  collectOpenProviderGroupPolicyWarnings,
} from "../access/warnings.ts";
export {
  adaptScopedAccountAccessor,
  createHybridChannelConfigAdapter,
  createHybridChannelConfigBase,
  createScopedAccountConfigAccessors,
  createScopedChannelConfigAdapter,
  createScopedChannelConfigBase,
  createTopLevelChannelConfigAdapter,
  createTopLevelChannelConfigBase,
  mapAllowFromEntries,
  resolveChannelConfigWrites,
  resolveOptionalConfigString,
} from "../accounts/config-adapters.ts";
export * from "../accounts/dm-access.ts";
export { clearAccountFieldsFromConfigSection } from "../accounts/edit.ts";
export { buildAccountScopedDmSecurityPolicy } from "../channels/chat-plugin.ts";
export { normalizeStringEntries as formatTrimmedAllowFromEntries } from "../values/strings.ts";
