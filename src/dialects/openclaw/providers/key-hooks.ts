import type { ModelProvider, ProviderKey, Quota } from "../../../models/provider.ts";
import type { ProviderContext, ProviderPlugin } from "../../../sdk/providers/types.ts";

const USAGE_TIMEOUT_MS = 5000;

export const KEY_HOOKS = [
  "formatApiKey",
  "refreshOAuth",
  "prepareRuntimeAuth",
  "buildMissingAuthMessage",
  "buildAuthDoctorHint",
  "resolveUsageAuth",
  "fetchUsageSnapshot",
] as const;

async function fetchQuota(
  provider: ProviderPlugin,
  context: ProviderContext,
  key?: ProviderKey,
): Promise<Quota | undefined> {
  const usual = key && { token: key.apiKey, accountId: key.accountId };
  const isApiKey = key?.mode === "api_key";
  const auth = provider.resolveUsageAuth
    ? await provider.resolveUsageAuth({
        ...context,
        resolveApiKeyFromConfigAndStore: ({ envDirect = [] } = {}) => (isApiKey ? key.apiKey : envDirect.find(Boolean)),
        resolveOAuthToken: async () => (isApiKey ? null : (usual ?? null)),
      })
    : usual;
  if (!auth?.token) return undefined;
  const snapshot = await provider.fetchUsageSnapshot?.({
    ...context,
    ...auth,
    timeoutMs: USAGE_TIMEOUT_MS,
    fetchFn: fetch,
  });
  return snapshot ? { ...snapshot, windows: snapshot.windows ?? [] } : undefined;
}

/** The hooks that handle a provider's key. They are shown its own key and no other. */
export function keyHooks(provider: ProviderPlugin, context: () => ProviderContext): Partial<ModelProvider> {
  const hooks: Partial<ModelProvider> = { refresh: provider.refreshOAuth?.bind(provider) };
  if (provider.formatApiKey) hooks.formatKey = async (credential) => provider.formatApiKey?.(credential) ?? "";
  if (provider.prepareRuntimeAuth) {
    hooks.exchangeKey = async (model, { apiKey, mode, source, name }) => {
      const key = { apiKey, authMode: mode.replace("_", "-"), profileId: source === "profile" ? name : undefined };
      const exchanged = await provider.prepareRuntimeAuth?.({ ...context(), modelId: model.id, model, ...key });
      if (exchanged && !exchanged.apiKey) throw new Error("prepareRuntimeAuth answered without an apiKey.");
      return exchanged ?? undefined;
    };
  }
  if (provider.buildMissingAuthMessage) {
    hooks.explainMissingKey = async (profileIds) => {
      const listProfileIds = (id: string): string[] => (Object.hasOwn(profileIds, id) && profileIds[id]) || [];
      return provider.buildMissingAuthMessage?.({ ...context(), listProfileIds }) || undefined;
    };
  }
  if (provider.buildAuthDoctorHint) {
    hooks.explainBadKey = async (profiles, profileId) =>
      (await provider.buildAuthDoctorHint?.({ ...context(), profileId, store: { version: 1, profiles } })) || undefined;
  }
  if (provider.fetchUsageSnapshot) hooks.fetchQuota = (key) => fetchQuota(provider, context(), key);
  return hooks;
}
