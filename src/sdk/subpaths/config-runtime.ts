export { type GroupPolicy, resolveToolsBySender } from "../access/group-policy.ts";
export { evaluateSupplementalContextVisibility, filterSupplementalContextItems } from "../access/senders.ts";
export { isDangerousNameMatchingEnabled, resolveDangerousNameMatchingEnabled } from "../accounts/config-adapters.ts";
export { loadSessionStore, resolveStorePath, saveSessionStore, updateSessionStore } from "../agent/members.ts";
export {
  type ChannelGroupPolicy,
  resolveChannelGroupPolicy,
  resolveChannelGroupRequireMention,
} from "../channels/groups.ts";
export { type MarkdownTableMode, resolveMarkdownTableMode } from "../channels/text.ts";
export {
  getSessionEntry,
  loadConfig as getRuntimeConfigSnapshot,
  loadConfig,
  loadConfig as getRuntimeConfig,
  mutateConfigFile,
  replaceConfigFile,
  requireRuntimeConfig,
  resolveDefaultAgentId,
  resolveLivePluginConfigObject,
  resolvePluginConfigObject,
  resolveSessionStoreEntry,
  updateConfig,
  writeConfigFile,
} from "../host/members.ts";
export { resolveChannelContextVisibilityMode } from "../replies/feedback.ts";
export { coerceSecretRef, resolveConfiguredSecretInputString } from "../secrets/input.ts";
export * from "./runtime-group-policy.ts";
