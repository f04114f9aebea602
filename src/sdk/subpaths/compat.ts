export {
  createHybridChannelConfigAdapter,
  createHybridChannelConfigBase,
  createScopedAccountConfigAccessors,
  createScopedChannelConfigAdapter,
  createScopedChannelConfigBase,
  createTopLevelChannelConfigAdapter,
  createTopLevelChannelConfigBase,
  mapAllowFromEntries,
} from "../accounts/config-adapters.ts";
export { buildChannelConfigSchema } from "../accounts/config-schema.ts";
export {
  applyDirectoryQueryAndLimit,
  collectNormalizedDirectoryIds,
  createChannelDirectoryAdapter,
  createEmptyChannelDirectoryAdapter,
  createRuntimeDirectoryLiveAdapter,
  emptyChannelDirectoryList,
  listDirectoryEntriesFromSources,
  listDirectoryGroupEntriesFromMapKeys,
  listDirectoryGroupEntriesFromMapKeysAndAllowFrom,
  listDirectoryUserEntriesFromAllowFrom,
  listDirectoryUserEntriesFromAllowFromAndMapKeys,
  listResolvedDirectoryEntriesFromSources,
  listResolvedDirectoryGroupEntriesFromMapKeys,
  listResolvedDirectoryUserEntriesFromAllowFrom,
  nullChannelDirectorySelf,
  toDirectoryEntries,
} from "../accounts/directory.ts";
export {
  AllowFromListSchema,
  buildCatchallMultiAccountChannelSchema,
  buildNestedDmConfigSchema,
  DmPolicySchema,
  GroupPolicySchema,
  MarkdownConfigSchema,
  ToolPolicySchema,
} from "../accounts/zod-schemas.ts";
export { buildAccountScopedDmSecurityPolicy } from "../channels/chat-plugin.ts";
export { resolveControlCommandGate } from "../channels/command-gate.ts";
export { resolveChannelGroupRequireMention } from "../channels/groups.ts";
export { createAccountStatusSink } from "../channels/lifecycle.ts";
export { emptyPluginConfigSchema } from "../entry/config-schema.ts";
export { createPluginRuntimeStore } from "../entry/runtime-store.ts";
