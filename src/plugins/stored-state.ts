import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { detailsOf, isProblem } from "../core/errors.ts";
import { KeyedQueue } from "../core/keyed-queue.ts";
import type { Logger } from "../core/log.ts";
import type { Scope } from "../core/scope.ts";
import { memoize } from "../core/values.ts";
import type { PluginState } from "../dialects/link.ts";
import type { Host } from "../host/host.ts";
import { Records } from "../store/records.ts";
import { type HoldKey, StateCache, stateOver } from "./state.ts";

const RETRY_MS = 1000;

declare module "../cluster/cluster.ts" {
  interface News {
    state: { collection: string; key: string };
  }
}

export const stateCollectionOf = (pluginId: string, instance: string): string => `state:${pluginId}:${instance}`;

/** Keeps one plugin's cache and the store in step, in both directions. */
class StoredState {
  readonly cache = new StateCache(() => this.#records.allNow());
  readonly #host: Host;
  readonly #collection: string;
  readonly #records: Records;
  readonly #work: KeyedQueue;
  /** The last write of each key that is on its way. What is read from the store meanwhile is older. */
  readonly #unsaved = new Map<string, object>();
  #isLoaded = false;

  constructor(host: Host, collection: string, work: KeyedQueue) {
    this.#host = host;
    this.#collection = collection;
    this.#records = new Records(host.db, collection);
    this.#work = work;
  }

  /** For a store that cannot be read at the moment when the plugin asks. */
  async load(): Promise<void> {
    if (!this.#isLoaded) await this.refresh();
    this.#isLoaded = true;
  }

  save(key: string, value: unknown, log: Logger): void {
    const write = {};
    this.#unsaved.set(key, write);
    void this.#work.enqueue(this.#collection, async () => {
      if (this.#unsaved.get(key) === write) await this.#write(key, value, log);
      if (this.#unsaved.get(key) === write) this.#unsaved.delete(key);
    });
  }

  readonly hold: HoldKey = (key, work) => {
    const name = `${this.#collection}:${key}`;
    const held = async (lost: AbortSignal): Promise<void> => {
      await this.refresh(key);
      await work();
      // The writes that the work made are ahead of this in the queue.
      await this.#work.enqueue(this.#collection, async () => lost.throwIfAborted());
    };
    return this.#work.enqueue(name, () => this.#host.cluster.hold(name, held));
  };

  /** Reads one key again, or all of them. */
  refresh(key?: string): Promise<void> {
    return this.#work.enqueue(this.#collection, async () => {
      const { values } = this.cache;
      const stored = key === undefined ? await this.#records.all() : new Map([[key, await this.#records.get(key)]]);
      for (const each of key === undefined ? new Set([...values.keys(), ...stored.keys()]) : [key]) {
        const value = stored.get(each);
        if (!this.#unsaved.has(each) && !isDeepStrictEqual(value, values.get(each))) this.cache.adopt(each, value);
      }
    });
  }

  /** The plugin has moved on, so an outage is waited out. Only work that another gateway has taken over is dropped. */
  async #write(key: string, value: unknown, log: Logger): Promise<void> {
    const { cluster, scope } = this.#host;
    for (let attempt = 0; ; attempt++) {
      try {
        await (value === undefined ? this.#records.take(key) : this.#records.set(key, value));
        return cluster.tell("state", { collection: this.#collection, key });
      } catch (error) {
        const isFinal = scope.closed || isProblem(error, "CONFLICT") || isProblem(error, "BAD_INPUT");
        // Read again from outside the lost work, so that the cache does not keep what the store refused.
        if (isProblem(error, "CONFLICT"))
          cluster.hold(this.#collection, () => this.refresh(key), { isApart: true }).catch(() => {});
        if (isFinal) return log.error(`The state key "${key}" could not be saved: ${detailsOf(error)}`);
        if (attempt === 0) log.warn(`The state key "${key}" will be saved when the store works: ${detailsOf(error)}`);
        await sleep(RETRY_MS);
      }
    }
  }
}

/** Shared by every load of a plugin, so that its successor sees what the old one writes while it winds down. */
const statesOf = memoize((host: Host) => {
  const work = new KeyedQueue();
  const states = new Map<string, StoredState>();
  host.scope.onClose("Saving the plugins' state", () => work.settled());
  host.cluster.on("state", ({ collection, key }) => states.get(collection)?.refresh(key));
  host.cluster.on("joined", () => Promise.all([...states.values()].map((state) => state.refresh())));
  return { work, states };
});

export async function openPluginState(host: Host, scope: Scope): Promise<PluginState> {
  const { work, states } = statesOf(host);
  const collection = stateCollectionOf(scope.id, scope.instance);
  const state = states.get(collection) ?? new StoredState(host, collection, work);
  states.set(collection, state);
  if (!host.db.allNow) await state.load();
  const hold = host.cluster.isShared ? state.hold : undefined;
  return stateOver(scope, state.cache, (key, value) => state.save(key, value, scope.log), hold);
}
