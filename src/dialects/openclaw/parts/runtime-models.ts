// The members of `api.runtime` that are SDK functions about models.

export { extractStructured } from "../../../sdk/capabilities/vision.ts";
export { resolveAllowedModelRef, resolveDefaultModelForAgent } from "../../../sdk/providers/model-refs.ts";
export {
  ensureAuthProfileStore,
  isProviderApiKeyConfigured,
  listProfilesForProvider,
  normalizeProviderId as resolveProviderIdForAuth,
  resolveAuthProfileOrder,
} from "../../../sdk/providers/profiles.ts";
