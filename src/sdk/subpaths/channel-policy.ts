export { buildMutableAllowEntryDetector } from "../access/allow-lists.ts";
export { scopeKey } from "../access/chat-entries.ts";
export { resolveDmGroupAccessWithCommandGate } from "../access/command-access.ts";
export {
  evaluateGroupRouteAccessForPolicy,
  evaluateSenderGroupAccessForPolicy,
  resolveChannelGroupToolsPolicy,
  resolveScopeRequireMention,
  resolveScopeToolsPolicy,
  resolveSenderScopedGroupPolicy,
  resolveToolsBySender,
} from "../access/group-policy.ts";
export { createRestrictSendersChannelSecurity } from "../access/security.ts";
export {
  DM_GROUP_ACCESS_REASON,
  resolveDmGroupAccessWithLists,
  resolveEffectiveAllowFromLists,
} from "../access/senders.ts";
export {
  buildOpenGroupPolicyConfigureRouteAllowlistWarning,
  buildOpenGroupPolicyRestrictSendersWarning,
  buildOpenGroupPolicyWarning,
  collectAllowlistProviderGroupPolicyWarnings,
  collectAllowlistProviderRestrictSendersWarnings,
  collectOpenGroupPolicyRestrictSendersWarnings,
  collectOpenGroupPolicyRouteAllowlistWarnings,
  collectOpenProviderGroupPolicyWarnings,
  composeAccountWarningCollectors,
  composeWarningCollectors,
  createAllowlistProviderGroupPolicyWarningCollector,
  createAllowlistProviderOpenWarningCollector,
  createAllowlistProviderRestrictSendersWarningCollector,
  createAllowlistProviderRouteAllowlistWarningCollector,
  createConditionalWarningCollector,
  createDangerousNameMatchingMutableAllowlistWarningCollector,
  createOpenGroupPolicyRestrictSendersWarningCollector,
  createOpenProviderConfiguredRouteWarningCollector,
  createOpenProviderGroupPolicyWarningCollector,
  projectAccountConfigWarningCollector,
  projectAccountWarningCollector,
  projectConfigAccountIdWarningCollector,
  projectConfigWarningCollector,
  projectWarningCollector,
} from "../access/warnings.ts";
export { buildAccountScopedDmSecurityPolicy } from "../channels/chat-plugin.ts";
export {
  buildChannelGroupsScopeTree,
  type ChannelGroupPolicy,
  resolveChannelGroupPolicy,
  resolveChannelGroupRequireMention,
  resolveChannelGroups,
  resolveChannelGroupsConfigPath,
} from "../channels/groups.ts";
export { readStoreAllowFromForDmPolicy } from "../host/pairing.ts";
