import { messageOf } from "../../core/errors.ts";
import { type Fields, lazy } from "../../core/values.ts";
import { setNewest } from "../values/recent.ts";

interface KeyedStore {
  register(key: string, value: unknown, options?: { ttlMs?: number }): Promise<unknown>;
  lookup(key: string): Promise<unknown>;
  delete(key: string): Promise<unknown>;
}

interface StoreOptions {
  namespace: string;
  maxEntries: number;
  openStore?(options: { namespace: string; maxEntries: number; defaultTtlMs?: number }): KeyedStore | undefined;
  logError?(error: unknown): void;
}

export interface MirroredStore<Value> {
  /** Asks the memory alone. */
  peek(key: string): Value | null;
  lookup(key: string): Promise<Value | null>;
  register(key: string, value: Value, options?: { ttlMs?: number }): Promise<void>;
  delete(key: string): Promise<void>;
}

/** Values in memory, copied to a keyed store so that they outlast a restart. A store that fails is only reported. */
export function mirroredStore<Value>(options: StoreOptions & { ttlMs: number }): MirroredStore<Value> {
  const { namespace, maxEntries } = options;
  const memory = new Map<string, { value: Value; until: number }>();
  const opened = lazy(() => options.openStore?.({ namespace, maxEntries, defaultTtlMs: options.ttlMs || undefined }));

  async function stored(use: (store: KeyedStore) => Promise<unknown>): Promise<unknown> {
    try {
      const store = opened();
      return store && (await use(store));
    } catch (error) {
      return void options.logError?.(error);
    }
  }

  function peek(key: string): Value | null {
    const entry = memory.get(key);
    return entry && entry.until > Date.now() ? entry.value : null;
  }
  return {
    peek,
    lookup: async (key) => peek(key) ?? ((await stored((store) => store.lookup(key))) as Value | undefined) ?? null,
    async register(key, value, { ttlMs = options.ttlMs } = {}) {
      setNewest(memory, key, { value, until: Date.now() + (ttlMs || Number.POSITIVE_INFINITY) }, maxEntries);
      await stored((store) => store.register(key, value, { ttlMs: ttlMs || undefined }));
    },
    async delete(key) {
      memory.delete(key);
      await stored((store) => store.delete(key));
    },
  };
}

export function createPersistentDedupeCache({ ttlMs, persistent }: { ttlMs: number; persistent: StoreOptions }) {
  const seen = mirroredStore<unknown>({ ...persistent, ttlMs });
  return {
    peek: (key: string): boolean => seen.peek(key) !== null,
    lookup: async (key: string): Promise<boolean> => (await seen.lookup(key)) !== null,
    register: (key: string, record: unknown): Promise<void> => seen.register(key, record),
  };
}

interface Logging {
  logging: { getChildLogger(bindings: Fields): { warn(text: string): void } };
}

export const createPluginStateErrorReporter =
  (getRuntime: () => Logging | null | undefined, plugin: string, feature: string, text: string) =>
  (error: unknown): void =>
    getRuntime()
      ?.logging.getChildLogger({ plugin, feature })
      .warn(`${text}: ${messageOf(error)}`);
