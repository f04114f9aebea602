import { currentLink } from "../../dialects/link.ts";

/** JSON values by key, private to one plugin. Nothing is cached, so gateways that share a store agree on them. */
export interface PluginRecords<Value> {
  get(key: string): Promise<Value | undefined>;
  entries(): Promise<[key: string, value: Value][]>;
  set(key: string, value: Value, ttlMs?: number): Promise<void>;
  /** Stores the value unless the key is taken. Of several who try at once, one gets `true`. */
  add(key: string, value: Value, ttlMs?: number): Promise<boolean>;
  /** Removes the value and returns it. Of several who try at once, one gets it. */
  take(key: string): Promise<Value | undefined>;
}

/**
 * Opens one of the calling plugin's collections.
 *
 * @example if (await openRecords("seen").add(message.id, true, 60_000)) await handle(message);
 */
export function openRecords<Value = unknown>(collection: string): PluginRecords<Value> {
  const { records } = currentLink().host;
  return {
    get: (key) => records.get(collection, key) as Promise<Value | undefined>,
    entries: () => records.entries(collection) as Promise<[string, Value][]>,
    set: (key, value, ttlMs) => records.set(collection, key, value, ttlMs),
    add: (key, value, ttlMs) => records.add(collection, key, value, ttlMs),
    take: (key) => records.take(collection, key) as Promise<Value | undefined>,
  };
}
