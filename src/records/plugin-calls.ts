import { KeyedQueue } from "../core/keyed-queue.ts";
import { memoize } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import type { Asker } from "../host/plugin-calls.ts";
import { Records } from "../store/records.ts";

const callsOf = memoize((_host: Host) => new KeyedQueue());

/** Calls take effect in the order of their making even if nobody awaits them, which a pool of connections would not see to. */
function inOrder<T>({ host, scope }: Asker, collection: string, call: (records: Records) => Promise<T>): Promise<T> {
  // The owner is part of the name, and quoted, so that no choice of `collection` reaches another plugin's records.
  const name = `plugin${JSON.stringify([scope.id, scope.instance, collection])}`;
  return callsOf(host).enqueue(name, () => call(new Records(host.db, name)));
}

export function get(asker: Asker, collection: string, key: string): Promise<unknown> {
  return inOrder(asker, collection, (records) => records.get(key));
}

export async function entries(asker: Asker, collection: string): Promise<[key: string, value: unknown][]> {
  return [...(await inOrder(asker, collection, (records) => records.all()))];
}

export function set(asker: Asker, collection: string, key: string, value: unknown, ttlMs?: number): Promise<void> {
  return inOrder(asker, collection, (records) => records.set(key, value ?? null, ttlMs ?? undefined));
}

export function add(asker: Asker, collection: string, key: string, value: unknown, ttlMs?: number): Promise<boolean> {
  return inOrder(asker, collection, (records) => records.add(key, value ?? null, ttlMs ?? undefined));
}

export function take(asker: Asker, collection: string, key: string): Promise<unknown> {
  return inOrder(asker, collection, (records) => records.take(key));
}
