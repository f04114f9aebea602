import { Problem } from "../core/errors.ts";
import type { Scope } from "../core/scope.ts";
import { lazy } from "../core/values.ts";
import type { PluginState } from "../dialects/link.ts";

const LARGEST_VALUE_CHARS = 8 * 1024 * 1024;

/** What a process knows of one plugin's state. */
export class StateCache {
  readonly watchers = new Set<(key: string) => void>();
  readonly #read: () => Map<string, unknown>;

  /** `read` is called when the state is first used, which for most plugins is never. */
  constructor(read: () => Map<string, unknown> | undefined) {
    this.#read = lazy(() => read() ?? new Map());
  }

  get values(): Map<string, unknown> {
    return this.#read();
  }

  put(key: string, value: unknown): void {
    if (value === undefined) this.values.delete(key);
    else this.values.set(key, value);
  }

  /** Takes in a change that was made on another gateway. */
  adopt(key: string, value: unknown): void {
    this.put(key, value);
    for (const watcher of this.watchers) watcher(key);
  }
}

export type HoldKey = (key: string, work: () => Promise<void>) => Promise<void>;

/** State that is read from `cache`, and whose every change also goes to `save`. Only a shared store needs `hold`. */
export function stateOver(scope: Scope, cache: StateCache, save: PluginState["set"], hold?: HoldKey): PluginState {
  const { title } = scope;
  return {
    get: (key) => structuredClone(cache.values.get(key)),
    keys: () => [...cache.values.keys()],
    watch(listener) {
      cache.watchers.add(listener);
      scope.onClose("no longer following its state", () => cache.watchers.delete(listener));
    },
    async exclusively<T>(key: string, work: () => T | Promise<T>) {
      if (!hold) return work();
      let result: T | undefined;
      await hold(key, async () => {
        result = await work();
      });
      return result as T;
    },
    set(key, value) {
      const json: string | undefined = JSON.stringify(value);
      if (json && json.length > LARGEST_VALUE_CHARS) {
        throw new Problem("LIMIT_EXCEEDED", `${title} tried to keep more than 8 MiB under the state key "${key}".`);
      }
      const stored = json === undefined ? undefined : JSON.parse(json);
      cache.put(key, stored);
      save(key, stored);
    },
  };
}
