export { applyModelOverrideToSessionEntry } from "../../dialects/openclaw/runtime/session-facts.ts";
export { type GroupPolicy, resolveToolsBySender } from "../access/group-policy.ts";
export { evaluateSupplementalContextVisibility, filterSupplementalContextItems } from "../access/senders.ts";
export { isDangerousNameMatchingEnabled, resolveDangerousNameMatchingEnabled } from "../accounts/config-adapters.ts";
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
export { resolveAgentMaxConcurrent, resolveDefaultAgentId } from "../agent/settings.ts";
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
  resolveLivePluginConfigObject,
  resolvePluginConfigObject,
  updateConfig,
  writeConfigFile,
} from "../host/config.ts";
export { resolveChannelContextVisibilityMode } from "../replies/feedback.ts";
export {
  coerceSecretRef,
  resolveConfiguredSecretInputString,
  resolveConfiguredSecretInputWithFallback,
  resolveRequiredConfiguredSecretRefInputString,
} from "../secrets/input.ts";
export * from "./runtime-group-policy.ts";
