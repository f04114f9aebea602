import { detailsOf, Problem } from "../core/errors.ts";
import { KeyedQueue } from "../core/keyed-queue.ts";
import type { Scope } from "../core/scope.ts";
import { memoize } from "../core/values.ts";
import type { PluginState } from "../dialects/link.ts";
import type { Host } from "../host/host.ts";
import { Records } from "../store/records.ts";

const LARGEST_VALUE_CHARS = 8 * 1024 * 1024;

/** Shared by every load of a plugin, so that its successor sees what the old one writes while it winds down. */
const statesOf = memoize((host: Host) => {
  const writes = new KeyedQueue();
  host.scope.onClose("Saving the plugins' state", () => writes.settled());
  return { writes, byCollection: new Map<string, Map<string, unknown>>() };
});

export async function openPluginState(host: Host, scope: Scope): Promise<PluginState> {
  const { id, instance, log } = scope;
  const { writes, byCollection } = statesOf(host);
  const collection = `state:${id}:${instance}`;
  const records = new Records(host.db, collection);
  const values = byCollection.get(collection) ?? (await records.all());
  byCollection.set(collection, values);

  return stateOver(scope, values, (key, stored) => {
    writes
      .enqueue<unknown>(collection, () => (stored === undefined ? records.take(key) : records.set(key, stored)))
      .catch((error: unknown) => log.error(`The state key "${key}" could not be saved: ${detailsOf(error)}`));
  });
}

/** State that is read from `values`, and whose every change also goes to `save`. */
export function stateOver({ title }: Scope, values: Map<string, unknown>, save: PluginState["set"]): PluginState {
  return {
    get: (key) => structuredClone(values.get(key)),
    keys: () => [...values.keys()],
    set(key, value) {
      const json: string | undefined = JSON.stringify(value);
      if (json && json.length > LARGEST_VALUE_CHARS) {
        throw new Problem("LIMIT_EXCEEDED", `${title} tried to keep more than 8 MiB under the state key "${key}".`);
      }
      const stored = json === undefined ? undefined : JSON.parse(json);
      if (stored === undefined) values.delete(key);
      else values.set(key, stored);
      save(key, stored);
    },
  };
}
