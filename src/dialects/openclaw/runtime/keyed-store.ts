import { isDeepStrictEqual } from "node:util";
import { Problem } from "../../../core/errors.ts";
import { memoize } from "../../../core/values.ts";
import type { PluginLink, PluginState } from "../../link.ts";

const LARGEST_VALUE_BYTES = 1024 * 1024;

export interface KeyedStoreOptions {
  namespace: string;
  /** Absent means no limit. */
  maxEntries?: number;
  defaultTtlMs?: number;
  overflowPolicy?: "evict-oldest" | "reject-new";
}

interface Stored<Value> {
  value: Value;
  createdAt: number;
  expiresAt?: number;
}

type Entry<Value> = Stored<Value> & { key: string };
type Lifetime = { ttlMs?: number };

/** For each namespace, its keys from the oldest to the newest. All stores that are opened on it share them. */
const keysByPrefix = memoize((_link: PluginLink) => new Map<string, Set<string>>());

export const keyPrefixOf = (namespace: string): string => `keyed:${JSON.stringify(namespace)}:`;

/** A bounded namespace inside a plugin's state, with values that may expire. */
export class SyncKeyedStore<Value> {
  readonly #state: PluginState;
  readonly #options: KeyedStoreOptions;
  readonly #prefix: string;
  readonly #keys: Set<string>;

  constructor(link: PluginLink, options: KeyedStoreOptions) {
    if (!options?.namespace)
      throw new Problem("BAD_INPUT", `Plugin "${link.plugin.id}" opened a store without a namespace.`);
    this.#state = link.state;
    this.#options = options;
    this.#prefix = keyPrefixOf(options.namespace);
    this.#keys = keysByPrefix(link).get(this.#prefix) ?? this.#storedKeys();
    if (!keysByPrefix(link).has(this.#prefix)) link.state.watch((key) => this.#follow(key));
    keysByPrefix(link).set(this.#prefix, this.#keys);
  }

  register(key: string, value: Value, { ttlMs = this.#options.defaultTtlMs }: Lifetime = {}): void {
    const json = JSON.stringify(value);
    if (json === undefined || Buffer.byteLength(json) > LARGEST_VALUE_BYTES) {
      throw new Problem(
        "BAD_INPUT",
        `The value of "${key}" in "${this.#options.namespace}" must be JSON of up to 1 MiB.`,
      );
    }
    if (!this.#keys.delete(key)) this.#makeRoom();
    this.#keys.add(key);
    const createdAt = Date.now();
    this.#state.set(this.#prefix + key, {
      value: JSON.parse(json),
      createdAt,
      expiresAt: ttlMs ? createdAt + ttlMs : undefined,
    });
  }

  registerIfAbsent(key: string, value: Value, lifetime?: Lifetime): boolean {
    return this.update(key, (current) => (current === undefined ? value : undefined), lifetime);
  }

  update(key: string, change: (current: Value | undefined) => Value | undefined, lifetime?: Lifetime): boolean {
    const next = change(this.lookup(key));
    if (next !== undefined) this.register(key, next, lifetime);
    return next !== undefined;
  }

  lookup(key: string): Value | undefined {
    return structuredClone(this.#live(key)?.value);
  }

  lookupMany(keys: readonly string[]): { ok: true; value: Value | undefined }[] {
    return keys.map((key) => ({ ok: true, value: this.lookup(key) }));
  }

  consume(key: string): Value | undefined {
    const value = this.lookup(key);
    this.delete(key);
    return value;
  }

  delete(key: string): boolean {
    return this.#live(key) !== undefined && this.#remove(key);
  }

  deleteIf(key: string, test: (current: Value) => boolean): boolean {
    const value = this.lookup(key);
    return value !== undefined && test(value) && this.delete(key);
  }

  deleteIfEqual(key: string, expected: unknown): boolean {
    return this.deleteIf(key, (value) => isDeepStrictEqual(value, expected));
  }

  observe(key: string): { value: Value | undefined; comparison: string } {
    return { value: this.lookup(key), comparison: JSON.stringify(this.#live(key) ?? null) };
  }

  compareAndApply(key: string, comparison: string, intent: { action: string; value?: Value } & Lifetime): object {
    const current = this.observe(key);
    if (current.comparison !== comparison) return { status: "conflict", current };
    if (intent.action === "set") this.register(key, intent.value as Value, intent);
    const isChanged = intent.action === "set" || (intent.action === "delete" && this.delete(key));
    return { status: isChanged ? "applied" : "unchanged" };
  }

  entries(): Entry<Value>[] {
    return this.#liveKeys().map((key) => ({ key, ...structuredClone(this.#read(key) as Stored<Value>) }));
  }

  entriesInKeyRange(range: {
    keyStartInclusive: string;
    keyEndExclusive: string;
    limit: number;
    order?: string;
  }): Entry<Value>[] {
    const keys = this.#liveKeys()
      .filter((key) => key >= range.keyStartInclusive && key < range.keyEndExclusive)
      .sort();
    if (range.order === "desc") keys.reverse();
    return keys.slice(0, range.limit).map((key) => ({ key, ...structuredClone(this.#read(key) as Stored<Value>) }));
  }

  count(): number {
    return this.#liveKeys().length;
  }

  clear(): void {
    for (const key of this.#keys) this.#remove(key);
  }

  #follow(stateKey: string): void {
    if (!stateKey.startsWith(this.#prefix)) return;
    const key = stateKey.slice(this.#prefix.length);
    this.#keys.delete(key);
    if (this.#read(key)) this.#keys.add(key);
  }

  #read(key: string): Stored<Value> | undefined {
    return this.#state.get(this.#prefix + key) as Stored<Value> | undefined;
  }

  #live(key: string): Stored<Value> | undefined {
    const stored = this.#read(key);
    if (!stored?.expiresAt || stored.expiresAt > Date.now()) return stored;
    this.#remove(key);
    return undefined;
  }

  #liveKeys(): string[] {
    return [...this.#keys].filter((key) => this.#live(key));
  }

  #remove(key: string): true {
    this.#keys.delete(key);
    this.#state.set(this.#prefix + key, undefined);
    return true;
  }

  #makeRoom(): void {
    const { namespace, maxEntries = Number.POSITIVE_INFINITY, overflowPolicy } = this.#options;
    if (overflowPolicy === "reject-new" && this.#keys.size >= maxEntries && this.count() >= maxEntries) {
      throw new Problem("LIMIT_EXCEEDED", `The store "${namespace}" is full, with ${maxEntries} entries.`);
    }
    for (const oldest of this.#keys) {
      if (this.#keys.size < maxEntries && this.#live(oldest)) return;
      this.#remove(oldest);
    }
  }

  #storedKeys(): Set<string> {
    const keys = this.#state
      .keys()
      .flatMap((key) => (key.startsWith(this.#prefix) ? key.slice(this.#prefix.length) : []));
    const ages = new Map(keys.map((key) => [key, this.#read(key)?.createdAt ?? 0]));
    return new Set(keys.sort((a, b) => (ages.get(a) ?? 0) - (ages.get(b) ?? 0)));
  }
}

export type KeyedStore<Value> = {
  [Name in keyof SyncKeyedStore<Value>]: (
    ...args: Parameters<SyncKeyedStore<Value>[Name]>
  ) => Promise<ReturnType<SyncKeyedStore<Value>[Name]>>;
};

/**
 * The same data behind promises, which lets each call on one key be atomic across gateways. Plugins spread and wrap a
 * store, so its methods are its own.
 */
export function openKeyedStore<Value>(link: PluginLink, options: KeyedStoreOptions): KeyedStore<Value> {
  const store = new SyncKeyedStore<Value>(link, options);
  const names = Object.getOwnPropertyNames(SyncKeyedStore.prototype).filter((name) => name !== "constructor");
  const methods = names.map((name) => [
    name,
    async (...args: unknown[]) => {
      const [key] = args;
      const call = (): unknown => Reflect.apply(Reflect.get(store, name), store, args);
      return typeof key === "string" ? link.state.exclusively(keyPrefixOf(options.namespace) + key, call) : call();
    },
  ]);
  return Object.fromEntries(methods);
}
