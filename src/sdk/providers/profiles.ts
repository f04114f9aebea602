import * as v from "valibot";
import { parseInput } from "../../core/input.ts";
import type { Fields } from "../../core/values.ts";
import { currentLink } from "../../dialects/link.ts";
import { credentialSchema, type Profiles, readProfiles, secretOf, storeProfiles } from "../../models/credentials.ts";
import { envVarsOf } from "../../models/manifest.ts";
import { providersInConfig } from "../../models/settings.ts";
import { fromRuntime } from "../runtime-members.ts";
import { buildApiKeyCredential } from "./auth.ts";
import { normalizeProviderId } from "./model-refs.ts";
import type { AuthProfileCredential } from "./types.ts";

// All agents share one store of keys, so the `agentDir` that plugins pass makes no difference.

export interface AuthProfileStore {
  version: number;
  profiles: Profiles;
}

export const resolveApiKeyForProvider = fromRuntime("modelAuth", "resolveApiKeyForProvider");
export const getApiKeyForModel = fromRuntime("modelAuth", "getApiKeyForModel");

export { normalizeProviderId };

export function findNormalizedProviderValue<Value>(
  byProvider: Record<string, Value> | undefined,
  provider: string,
): Value | undefined {
  return Object.entries(byProvider ?? {}).find(
    ([id]) => normalizeProviderId(id) === normalizeProviderId(provider),
  )?.[1];
}

/** A copy of the stored keys. */
export const ensureAuthProfileStore = (_agentDir?: string): AuthProfileStore => ({
  version: 1,
  profiles: structuredClone(readProfiles(currentLink().paths)),
});

export const listProfilesForProvider = ({ profiles }: AuthProfileStore, provider: string): string[] =>
  Object.keys(profiles).filter((id) => profiles[id]?.provider === normalizeProviderId(provider));

/** The newest first, which is the one that the gateway uses. */
export const resolveAuthProfileOrder = (params: { store: AuthProfileStore; provider: string }): string[] =>
  listProfilesForProvider(params.store, params.provider).reverse();

/** The key in a variable that the plugin's manifest names for the provider, or else in `PROVIDER_API_KEY`. */
export function resolveEnvApiKey(provider: string, env = process.env): { apiKey: string; source: string } | null {
  const id = normalizeProviderId(provider);
  const names = [...envVarsOf(currentLink().plugin, id), `${id.toUpperCase().replaceAll(/\W/g, "_")}_API_KEY`];
  const name = names.find((each) => env[each]?.trim());
  return name ? { apiKey: String(env[name]).trim(), source: `env: ${name}` } : null;
}

export const isProviderAuthProfileConfigured = ({ provider }: { provider: string }): boolean =>
  listProfilesForProvider(ensureAuthProfileStore(), provider).length > 0;

export const isProviderApiKeyConfigured = ({ provider }: { provider: string }): boolean =>
  Boolean(providersInConfig(currentLink().config()).get(normalizeProviderId(provider))?.apiKey) ||
  resolveEnvApiKey(provider) !== null ||
  isProviderAuthProfileConfigured({ provider });

/** A stored key. The gateway renews a sign-in that is due, but only the one that it uses itself. */
export async function resolveApiKeyForProfile(wanted: {
  store: AuthProfileStore;
  profileId: string;
}): Promise<{ apiKey: string; provider: string } | null> {
  const { store, profileId } = wanted;
  const credential = store.profiles[profileId];
  if (!credential) return null;
  const { provider } = credential;
  const inUse = resolveAuthProfileOrder({ store, provider })[0] === profileId;
  const access = inUse ? await currentLink().host.capabilities.accessTo(provider) : undefined;
  const hasExpired = credential.type === "oauth" && credential.expires <= Date.now();
  const apiKey = access?.source === "profile" ? access.apiKey : !hasExpired && secretOf(credential);
  return apiKey ? { apiKey, provider } : null;
}

/** Resolves when the key is on disk. */
export function upsertAuthProfile(profile: { profileId: string; credential: AuthProfileCredential }): Promise<void> {
  const schema = v.object({ profileId: v.string(), credential: credentialSchema });
  const { profileId, credential } = parseInput(schema, profile, "The profile to store");
  return storeProfiles(currentLink().paths, { [profileId]: credential });
}

/** Gives the id at once, since callers do not wait. The key is on disk a moment later. */
export function upsertApiKeyProfile(params: {
  provider: string;
  input: string;
  profileId?: string;
  metadata?: Fields;
}): string {
  const { provider, input, metadata, profileId = `${provider}:default` } = params;
  const credential = buildApiKeyCredential(provider, input, metadata);
  upsertAuthProfile({ profileId, credential }).catch(currentLink().log.error);
  return profileId;
}

export async function writeOAuthCredentials(
  provider: string,
  tokens: { access: string; refresh: string; expires: number; email?: string },
  _agentDir?: string,
  options?: { profileName?: string },
): Promise<string> {
  const profileId = `${provider}:${options?.profileName ?? (tokens.email?.trim() || "default")}`;
  await upsertAuthProfile({ profileId, credential: { ...tokens, type: "oauth", provider } });
  return profileId;
}
