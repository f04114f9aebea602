// For a search or fetch tool that keeps a cache of its own.

import { asFiniteNumber } from "../values/numbers.ts";
import { setNewest } from "../values/recent.ts";

export const DEFAULT_CACHE_TTL_MINUTES = 15;
export const DEFAULT_TIMEOUT_SECONDS = 30;
const MOST_CACHED = 100;

export interface CacheEntry<Value> {
  value: Value;
  expiresAt: number;
}

export const normalizeCacheKey = (key: string): string => key.trim();

export const resolveCacheTtlMs = (minutes: unknown, fallbackMinutes: number): number =>
  Math.round(Math.max(0, asFiniteNumber(minutes) ?? fallbackMinutes) * 60_000);

export const resolveTimeoutSeconds = (seconds: unknown, fallback: number): number =>
  Math.max(1, Math.floor(asFiniteNumber(seconds) ?? fallback));

/** A `ttlMs` of 0 turns the cache off. */
export function readCache<Value>(
  cache: Map<string, CacheEntry<Value>>,
  key: string,
  ttlMs?: number,
): { value: Value; cached: true } | null {
  const kept = cache.get(key);
  return kept && ttlMs !== 0 && kept.expiresAt > Date.now() ? { value: kept.value, cached: true } : null;
}

export function writeCache<Value>(
  cache: Map<string, CacheEntry<Value>>,
  key: string,
  value: Value,
  ttlMs: number,
): void {
  if (ttlMs > 0) setNewest(cache, key, { value, expiresAt: Date.now() + ttlMs }, MOST_CACHED);
}
