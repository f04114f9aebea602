// For a provider that builds its catalog from the list that its server gives.

import { messageOf } from "../../core/errors.ts";
import { currentScope } from "../../core/scope.ts";
import { valueAt } from "../../core/values.ts";
import { setNewest } from "../values/recent.ts";
import { normalizeOptionalString } from "../values/strings.ts";
import { fetchRows, type LiveModelDiscovery } from "./live-models.ts";
import type { ModelDefinitionConfig, ModelProviderConfig } from "./types.ts";

const USUAL_TTL_MS = 30_000;
const MOST_KEPT = 100;

export interface LiveCatalogRequest extends Pick<LiveModelDiscovery, "readRows" | "buildRequestHeaders"> {
  providerId: string;
  endpoint: string;
  apiKey?: string;
  /** Used in place of `apiKey`. */
  discoveryApiKey?: string;
  timeoutMs?: number;
  ttlMs?: number;
  cacheKeyParts?: readonly unknown[];
  readModelId?(row: unknown): string | undefined;
}

export class LiveModelCatalogHttpError extends Error {
  override readonly name = "LiveModelCatalogHttpError";
  readonly status: number;

  constructor(providerId: string, status: number) {
    super(`"${providerId}" answered HTTP ${status} when asked for its models.`);
    this.status = status;
  }
}

const kept = new Map<string, { value: Promise<unknown>; expiresAt: number }>();

export const clearLiveCatalogCacheForTests = (): void => kept.clear();

/** Those who ask at once share one load. A failure is not kept, and no plugin sees another's values. */
export async function getCachedLiveCatalogValue<Value>(wanted: {
  keyParts: readonly unknown[];
  ttlMs?: number;
  load(): Promise<Value>;
  shouldCache?(value: Value): boolean;
}): Promise<Value> {
  const key = JSON.stringify([currentScope()?.id, wanted.keyParts]);
  const known = kept.get(key);
  if (known && known.expiresAt > Date.now()) return known.value as Promise<Value>;
  const loading = wanted.load();
  setNewest(kept, key, { value: loading, expiresAt: Date.now() + (wanted.ttlMs ?? USUAL_TTL_MS) }, MOST_KEPT);
  try {
    const value = await loading;
    if (wanted.shouldCache?.(value) === false) kept.delete(key);
    return value;
  } catch (error) {
    kept.delete(key);
    throw error;
  }
}

export function fetchLiveProviderModelRows(request: LiveCatalogRequest): Promise<readonly unknown[]> {
  const { providerId, endpoint, discoveryApiKey, apiKey } = request;
  return fetchRows(new URL(endpoint), discoveryApiKey ?? apiKey, request).catch((error: unknown) => {
    const status = valueAt(error, ["status"]);
    throw typeof status === "number" ? new LiveModelCatalogHttpError(providerId, status) : error;
  });
}

export function getCachedLiveProviderModelRows(
  request: LiveCatalogRequest & { shouldCacheRows?(rows: readonly unknown[]): boolean },
): Promise<readonly unknown[]> {
  const { endpoint, discoveryApiKey, apiKey, cacheKeyParts, ttlMs, shouldCacheRows: shouldCache } = request;
  const keyParts = [endpoint, discoveryApiKey ?? apiKey, cacheKeyParts];
  return getCachedLiveCatalogValue({ keyParts, ttlMs, shouldCache, load: () => fetchLiveProviderModelRows(request) });
}

function idsIn(rows: readonly unknown[], { readModelId }: LiveCatalogRequest): string[] {
  const idOf = readModelId ?? ((row: unknown) => normalizeOptionalString(valueAt(row, ["id"])));
  return [...new Set(rows.flatMap((row) => idOf(row) ?? []))];
}

export const fetchLiveProviderModelIds = async (request: LiveCatalogRequest): Promise<string[]> =>
  idsIn(await fetchLiveProviderModelRows(request), request);

/** Those of `models` that the server lists, or what `projectRows` makes of its list. Unless strict, `models` is the fallback. */
export async function buildLiveModelProviderConfig(
  request: LiveCatalogRequest & {
    providerConfig: ModelProviderConfig;
    models: readonly ModelDefinitionConfig[];
    discoveryMode?: string;
    projectRows?(rows: readonly unknown[], fallback: ModelProviderConfig): readonly ModelDefinitionConfig[];
  },
): Promise<ModelProviderConfig> {
  const { providerConfig, apiKey, models, projectRows } = request;
  const fallback = { ...providerConfig, ...(apiKey && { apiKey }), models: [...models] };
  const isStrict = request.discoveryMode === "strict";
  try {
    const rows = await getCachedLiveProviderModelRows(request);
    const ids = new Set(idsIn(rows, request));
    const live = projectRows?.(rows, fallback) ?? models.filter(({ id }) => ids.has(id));
    return live.length > 0 || isStrict ? { ...fallback, models: [...live] } : fallback;
  } catch (error) {
    if (isStrict) throw error;
    currentScope()?.log.warn(`Only the models that it comes with are offered. ${messageOf(error)}`);
    return fallback;
  }
}

/** The gateway itself notes a catalog that fails, and says why when one of its models is asked for. */
export const runLiveProviderCatalog = async <Result>(catalog: { run(): Promise<Result> }): Promise<Result> =>
  catalog.run();
