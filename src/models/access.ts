import { unresolvedReference } from "../config/read.ts";
import { timerDelay } from "../core/deadline.ts";
import { Problem } from "../core/errors.ts";
import { KeyedQueue } from "../core/keyed-queue.ts";
import { memoize } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { catalogOf } from "./catalog.ts";
import { needsKey } from "./choose.ts";
import { EXPIRY_MARGIN_MS, missingKey, resolveKey } from "./keys.ts";
import type { Model } from "./model.ts";
import { callHook, type ExchangedKey, ownerOf, type ProviderKey, type ProviderOwner } from "./provider.ts";

const DEFAULT_IDLE_SECONDS = 300;

/** What a request to one model goes out with. */
export interface Access {
  /** The user's key, before any exchange. */
  key?: ProviderKey;
  apiKey?: string;
  baseUrl: string;
  idleTimeoutMs: number;
}

const exchangesOf = memoize((_: ProviderOwner) => ({
  queue: new KeyedQueue(),
  byModel: new Map<string, ExchangedKey & { from: string }>(),
}));

/** One exchange serves every request to a model until shortly before it expires. */
function exchange(host: Host, owner: ProviderOwner, model: Model, key: ProviderKey): Promise<ExchangedKey | undefined> {
  const { queue, byModel } = exchangesOf(owner);
  return queue.enqueue(model.id, async () => {
    const kept = byModel.get(model.id);
    if (kept?.from === key.apiKey && (kept.expiresAt ?? 0) - EXPIRY_MARGIN_MS > Date.now()) return kept;
    const fresh = await callHook(owner, "exchangeKey", model, key);
    if (fresh) host.log.addSecret(fresh.apiKey);
    if (fresh?.expiresAt) byModel.set(model.id, { ...fresh, from: key.apiKey });
    return fresh;
  });
}

/** Drops a token that the server refused before its time. Says whether there was one. */
export function forgetExchange(host: Host, model: Model): boolean {
  const owner = ownerOf(host, model.provider);
  return owner !== undefined && exchangesOf(owner).byModel.delete(model.id);
}

export async function accessTo(host: Host, model: Model): Promise<Access> {
  const unresolved = unresolvedReference(host.config.current, ["models", "providers", model.provider]);
  if (unresolved) throw new Problem("UNAUTHORIZED", unresolved);
  const owner = ownerOf(host, model.provider);
  const { apiKey: listedKey, timeoutSeconds } = (await catalogOf(host)).providers.get(model.provider) ?? {};
  let key = await resolveKey(host, model.provider);
  if (!key && listedKey && !owner?.item.envVars.includes(listedKey)) {
    key = { apiKey: listedKey, mode: "api_key", source: "catalog" };
    host.log.addSecret(listedKey);
  }
  if (!key && needsKey(host, model.provider)) throw await missingKey(host, model.provider);
  const exchanged = key && owner?.item.exchangeKey ? await exchange(host, owner, model, key) : undefined;
  return {
    key,
    apiKey: exchanged?.apiKey ?? key?.apiKey,
    baseUrl: exchanged?.baseUrl ?? model.baseUrl,
    idleTimeoutMs: timerDelay((timeoutSeconds ?? DEFAULT_IDLE_SECONDS) * 1000),
  };
}
