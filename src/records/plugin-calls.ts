import type { Asker } from "../host/plugin-calls.ts";
import { Records } from "../store/records.ts";

/** The owner is part of the name, and quoted, so that no choice of `collection` reaches another plugin's records. */
function recordsOf({ host, scope }: Asker, collection: string): Records {
  return new Records(host.db, `plugin${JSON.stringify([scope.id, scope.instance, collection])}`);
}

export function get(asker: Asker, collection: string, key: string): Promise<unknown> {
  return recordsOf(asker, collection).get(key);
}

export async function entries(asker: Asker, collection: string): Promise<[key: string, value: unknown][]> {
  return [...(await recordsOf(asker, collection).all())];
}

export function set(asker: Asker, collection: string, key: string, value: unknown, ttlMs?: number): Promise<void> {
  return recordsOf(asker, collection).set(key, value ?? null, ttlMs ?? undefined);
}

export function add(asker: Asker, collection: string, key: string, value: unknown, ttlMs?: number): Promise<boolean> {
  return recordsOf(asker, collection).add(key, value ?? null, ttlMs ?? undefined);
}

export function take(asker: Asker, collection: string, key: string): Promise<unknown> {
  return recordsOf(asker, collection).take(key);
}
