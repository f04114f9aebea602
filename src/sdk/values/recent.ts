/** Deletes the entries that were added first, until no more than `maxSize` are left. */
export function pruneMapToMaxSize(map: Map<unknown, unknown>, maxSize: number): void {
  for (const key of map.keys()) {
    if (!(map.size > maxSize)) return;
    map.delete(key);
  }
}

/** Sets a key as the newest of a map that is kept to `maxSize`. */
export function setNewest<Key, Value>(map: Map<Key, Value>, key: Key, value: Value, maxSize: number): void {
  map.delete(key);
  map.set(key, value);
  pruneMapToMaxSize(map, maxSize);
}

export interface DedupeCache {
  /** Whether the key was seen lately. From now on it was. */
  check(key: string | null | undefined, nowMs?: number): boolean;
  /** The same question, without remembering the key. */
  peek(key: string | null | undefined, nowMs?: number): boolean;
  delete(key: string | null | undefined): void;
  clear(): void;
  size(): number;
}

/** Remembers up to `maxSize` keys in memory, each for `ttlMs`. Zero means for ever. */
export function createDedupeCache({ ttlMs, maxSize }: { ttlMs: number; maxSize: number }): DedupeCache {
  const seenAt = new Map<string, number>();
  const peek: DedupeCache["peek"] = (key, nowMs = Date.now()) => {
    const at = key ? seenAt.get(key) : undefined;
    return at !== undefined && !(ttlMs > 0 && nowMs - at >= ttlMs);
  };
  return {
    peek,
    check(key, nowMs = Date.now()) {
      const seen = peek(key, nowMs);
      if (key) setNewest(seenAt, key, nowMs, maxSize);
      return seen;
    },
    delete: (key) => void seenAt.delete(key ?? ""),
    clear: () => seenAt.clear(),
    size: () => seenAt.size,
  };
}

const sharedCaches = new Map<symbol, DedupeCache>();

/** One cache for each key, which outlives a reload of the plugin that asked for it. */
export function resolveGlobalDedupeCache(key: symbol, limits: Parameters<typeof createDedupeCache>[0]): DedupeCache {
  const cache = sharedCaches.get(key) ?? createDedupeCache(limits);
  sharedCaches.set(key, cache);
  return cache;
}
