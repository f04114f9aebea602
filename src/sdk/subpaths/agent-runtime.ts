export { resolveAgentIdFromSessionKey, resolveSessionAgentId, resolveSessionAgentIds } from "../access/session-keys.ts";
export {
  ensureAgentWorkspace,
  resolveAgentDir,
  resolveAgentDir as resolveDefaultAgentDir,
  resolveAgentDir as resolveOpenClawAgentDir,
  resolveAgentIdentity,
  resolveAgentTimeoutMs,
  resolveAgentWorkspaceDir,
  resolveThinkingDefault,
  runEmbeddedAgent,
  runEmbeddedPiAgent,
} from "../agent/members.ts";
export { listAgentIds, resolveAgentConfig, resolveDefaultAgentId, resolveHumanDelayConfig } from "../agent/settings.ts";
export * from "../agent/turns.ts";
export { listSpeechVoices, textToSpeech, textToSpeechTelephony } from "../capabilities/members.ts";
export { withTrustedWebToolsEndpoint } from "../capabilities/search.ts";
export { DEFAULT_CONTEXT_TOKENS } from "../providers/catalog.ts";
export {
  completeWithPreparedSimpleCompletionModel,
  extractAssistantText,
  loadModelCatalog,
  prepareSimpleCompletionModelForAgent,
} from "../providers/completions.ts";
export {
  buildModelAliasIndex,
  DEFAULT_PROVIDER,
  findModelInCatalog,
  modelKey,
  modelSupportsVision,
  normalizeProviderId as resolveProviderIdForAuth,
  parseModelRef,
  resolveAgentEffectiveModelPrimary,
  resolveAllowedModelRef,
  resolveDefaultModelForAgent,
  resolveModelRefFromString,
} from "../providers/model-refs.ts";
export {
  ensureAuthProfileStore,
  findNormalizedProviderValue,
  getApiKeyForModel,
  listProfilesForProvider,
  normalizeProviderId,
  resolveApiKeyForProfile,
  resolveApiKeyForProvider,
  resolveAuthProfileOrder,
  resolveEnvApiKey,
  upsertAuthProfile,
} from "../providers/profiles.ts";
export type { AuthProfileCredential, ModelCatalogEntry, OAuthCredential } from "../providers/types.ts";
export { resolveAckReaction } from "../replies/feedback.ts";
export { resolveNonEnvSecretRefApiKeyMarker } from "../secrets/input.ts";
export { formatReasoningMessage } from "../text/visible.ts";
export { createActionGate, readReactionParams } from "../tools/actions.ts";
export { jsonResult, ToolAuthorizationError, ToolInputError, textResult } from "../tools/params.ts";
export { channelTargetSchema, channelTargetsSchema, optionalStringEnum, stringEnum } from "../tools/schemas.ts";
export { inferToolMetaFromArgs } from "../tools/summary.ts";
export { withTimeout } from "../values/waiting.ts";
export * from "./param-readers.ts";
