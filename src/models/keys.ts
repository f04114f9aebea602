import { unresolvedReference } from "../config/read.ts";
import { resolveSecret } from "../config/secrets.ts";
import { messageOf, Problem } from "../core/errors.ts";
import { memoize } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { type Credential, profileOf, readProfiles, referenceIn, secretOf, updateProfiles } from "./credentials.ts";
import { callHook, ownerOf, type ProviderKey } from "./provider.ts";
import { providersInConfig } from "./settings.ts";

/** A token this close to its end is renewed, so that it does not expire on the way. */
export const EXPIRY_MARGIN_MS = 60_000;

const isStale = (credential: Credential): boolean =>
  credential.type === "oauth" && credential.expires - EXPIRY_MARGIN_MS <= Date.now();

const referred = memoize((_: Credential): { secret?: string } => ({}));

/** Looked up once for each version of the stored profiles, since it may take a program. */
function referredSecret(host: Host, credential: Credential): string | undefined {
  try {
    referred(credential).secret ??= resolveSecret(referenceIn(credential), host.config.current);
  } catch (error) {
    host.scope.warn(`The stored profile of "${credential.provider}" is passed over: ${messageOf(error)}.`);
  }
  return referred(credential).secret;
}

function lookUp(host: Host, id: string, envVars: readonly string[]): ProviderKey | undefined {
  if (unresolvedReference(host.config.current, ["models", "providers", id])) return undefined;
  const configured = providersInConfig(host.config.current).get(id)?.apiKey?.trim();
  // OpenClaw's configs may hold a variable's name in place of its value.
  const named = configured && /^[A-Z][A-Z\d]*(_[A-Z\d]+)+$/.test(configured) ? process.env[configured] : undefined;
  if (configured && (named || !envVars.includes(configured))) {
    return { apiKey: named?.trim() || configured, mode: "api_key", source: "config" };
  }
  const [name, credential] = profileOf(readProfiles(host.paths), id) ?? [];
  const stored = credential && (secretOf(credential) || referredSecret(host, credential));
  if (stored) return { apiKey: stored, mode: credential.type, source: "profile", name };
  for (const variable of envVars) {
    const apiKey = process.env[variable]?.trim();
    if (apiKey) return { apiKey, mode: "api_key", source: "env", name: variable };
  }
  return undefined;
}

/** The key as it stands in the config, the store or the environment, in that order. Calls no plugin. */
export function findKey(host: Host, providerId: string, envVars: readonly string[] = []): ProviderKey | undefined {
  const provider = ownerOf(host, providerId)?.item;
  const key = lookUp(host, provider?.id ?? providerId.toLowerCase(), [...(provider?.envVars ?? []), ...envVars]);
  if (key) host.log.addSecret(key.apiKey);
  return key;
}

async function refreshed(host: Host, providerId: string, profileId: string): Promise<Credential | undefined> {
  const owner = ownerOf(host, providerId);
  const profiles = await updateProfiles(host.paths, async (now) => {
    const old = now[profileId];
    if (old?.type !== "oauth" || !isStale(old)) return now;
    host.log.addSecret(old.refresh);
    try {
      const fresh = await callHook(owner, "refresh", old);
      if (!fresh) throw new Error("no loaded plugin can renew it");
      return { ...now, [profileId]: { ...old, ...fresh } };
    } catch (cause) {
      if (old.expires > Date.now()) return now;
      const what = host.log.redact(`The sign-in to "${providerId}" has expired: ${messageOf(cause)}`);
      const hint = await repairHint(host, providerId, profileId);
      throw new Problem("UNAUTHORIZED", what, { fix: hint ?? `Sign in again with ${signInCommand(providerId)}.` });
    }
  });
  return profiles[profileId];
}

/** The key ready for use: a stored one is refreshed if it is due, and formatted as its provider wants. */
export async function resolveKey(
  host: Host,
  providerId: string,
  envVars?: readonly string[],
): Promise<ProviderKey | undefined> {
  const key = findKey(host, providerId, envVars);
  if (key?.source !== "profile" || !key.name) return key;
  const stored = readProfiles(host.paths)[key.name];
  const credential = stored && isStale(stored) ? await refreshed(host, providerId, key.name) : stored;
  if (!credential) return undefined;
  const apiKey =
    (await callHook(ownerOf(host, providerId), "formatKey", credential)) || secretOf(credential) || key.apiKey;
  host.log.addSecret(apiKey);
  return { ...key, apiKey, accountId: credential.type === "oauth" ? credential.accountId : undefined };
}

export const signInCommand = (providerId: string): string => `\`pulseclaw onboard --provider ${providerId}\``;

export async function missingKey(host: Host, providerId: string): Promise<Problem> {
  const owner = ownerOf(host, providerId);
  const [variable] = owner?.item.envVars ?? [];
  const usual = owner
    ? `Run ${signInCommand(providerId)}${variable ? `, or set ${variable}` : ""}.`
    : `Set models.providers.${providerId}.apiKey in the config.`;
  const profileIds: Record<string, string[]> = {};
  for (const [id, { provider }] of Object.entries(readProfiles(host.paths)))
    profileIds[provider] = [...(profileIds[provider] ?? []), id];
  const fix = (await callHook(owner, "explainMissingKey", profileIds)) ?? usual;
  return new Problem("UNAUTHORIZED", `There is no key for the provider "${providerId}"`, { fix });
}

/** What the provider's plugin advises when its key does not work. */
export function repairHint(host: Host, providerId: string, profileId?: string): Promise<string | undefined> {
  const own = Object.entries(readProfiles(host.paths)).filter(([, { provider }]) => provider === providerId);
  return callHook(ownerOf(host, providerId), "explainBadKey", Object.fromEntries(own), profileId);
}

export function describeSource(providerId: string, { source, name }: ProviderKey): string {
  const places = {
    config: `models.providers.${providerId}.apiKey`,
    profile: `the stored profile ${name}`,
    env: `the variable ${name}`,
    catalog: "its plugin",
  };
  return places[source];
}
