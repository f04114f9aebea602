export { cloneFirstTemplateModel, DEFAULT_CONTEXT_TOKENS, normalizeModelCompat } from "../providers/catalog.ts";
export { buildProviderReplayFamilyHooks } from "../providers/families.ts";
export { normalizeProviderId } from "../providers/profiles.ts";
export type * from "../providers/types.ts";
