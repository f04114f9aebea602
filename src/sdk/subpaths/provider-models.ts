export {
  applyModelCompatPatch,
  cloneFirstTemplateModel,
  DEFAULT_CONTEXT_TOKENS,
  normalizeModelCompat,
  resolveFamilyForwardCompatModel,
} from "../providers/catalog.ts";
export {
  buildHybridAnthropicOrOpenAIReplayPolicy,
  buildOpenAICompatibleReplayPolicy,
  buildProviderReplayFamilyHooks,
  buildSignedReplayPolicy as buildAnthropicReplayPolicyForModel,
  buildSignedReplayPolicy as buildGoogleGeminiReplayPolicy,
  OPENAI_COMPATIBLE_REPLAY_HOOKS,
  SIGNED_REPLAY_HOOKS as ANTHROPIC_BY_MODEL_REPLAY_HOOKS,
  SIGNED_REPLAY_HOOKS as NATIVE_ANTHROPIC_REPLAY_HOOKS,
  SIGNED_REPLAY_HOOKS as PASSTHROUGH_GEMINI_REPLAY_HOOKS,
} from "../providers/families.ts";
export { matchesExactOrPrefix, parseModelRef } from "../providers/model-refs.ts";
export { normalizeProviderId } from "../providers/profiles.ts";
export { createMoonshotThinkingWrapper, resolveMoonshotThinkingType } from "../providers/reasoning-wrappers.ts";
export type * from "../providers/types.ts";
