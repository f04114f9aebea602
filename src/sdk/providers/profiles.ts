import * as v from "valibot";
import { parseInput } from "../../core/input.ts";
import type { Fields } from "../../core/values.ts";
import { currentLink } from "../../dialects/link.ts";
import { credentialSchema, type Profiles, readProfiles, storeProfiles } from "../../models/credentials.ts";
import { fromRuntime } from "../runtime-members.ts";
import { buildApiKeyCredential } from "./auth.ts";
import type { AuthProfileCredential } from "./types.ts";

// All agents share one store of keys, so the `agentDir` that plugins pass makes no difference.

export interface AuthProfileStore {
  version: number;
  profiles: Profiles;
}

export const resolveApiKeyForProvider = fromRuntime("modelAuth", "resolveApiKeyForProvider");
export const getApiKeyForModel = fromRuntime("modelAuth", "getApiKeyForModel");

export const normalizeProviderId = (id: string): string => id.trim().toLowerCase();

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
