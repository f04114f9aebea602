export { applyModelOverrideToSessionEntry } from "../../dialects/openclaw/runtime/session-facts.ts";
export { type GroupPolicy, resolveToolsBySender } from "../access/group-policy.ts";
export { evaluateSupplementalContextVisibility, filterSupplementalContextItems } from "../access/senders.ts";
export { isDangerousNameMatchingEnabled, resolveDangerousNameMatchingEnabled } from "../accounts/config-adapters.ts";
export { resolveAgentMaxConcurrent } from "../agent/limits.ts";
export {
  getSessionEntry,
  listSessionEntries,
  loadSessionStore,
  patchSessionEntry,
  patchSessionEntry as updateSessionStoreEntry,
  readSessionUpdatedAt,
  recordSessionMetaFromInbound,
  resolveSessionStoreEntry,
  resolveStorePath,
  saveSessionStore,
  updateLastRoute,
  updateSessionStore,
  upsertSessionEntry,
} from "../agent/sessions.ts";
export {
  resolveNativeCommandsEnabled,
  resolveNativeCommandsEnabled as resolveNativeSkillsEnabled,
} from "../channels/command-list.ts";
export {
  type ChannelGroupPolicy,
  resolveChannelGroupPolicy,
  resolveChannelGroupRequireMention,
} from "../channels/groups.ts";
export { type MarkdownTableMode, resolveMarkdownTableMode } from "../channels/text.ts";
export {
  loadConfig as getRuntimeConfigSnapshot,
  loadConfig,
  loadConfig as getRuntimeConfig,
  logConfigUpdated,
  mutateConfigFile,
  replaceConfigFile,
  requireRuntimeConfig,
  resolveDefaultAgentId,
  resolveLivePluginConfigObject,
  resolvePluginConfigObject,
  updateConfig,
  writeConfigFile,
} from "../host/members.ts";
export { resolveChannelContextVisibilityMode } from "../replies/feedback.ts";
export {
  coerceSecretRef,
  resolveConfiguredSecretInputString,
  resolveConfiguredSecretInputWithFallback,
  resolveRequiredConfiguredSecretRefInputString,
} from "../secrets/input.ts";
export * from "./runtime-group-policy.ts";
