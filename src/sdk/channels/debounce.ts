import type { Config } from "../../config/setting.ts";
import { combinedLifecycle, type IngressLifecycle } from "../ingress/lifecycle.ts";

/**
 * The wait that a plugin should apply itself. That of `messages.inbound` is applied by the gateway, once the messages
 * are stored, so that a crash during it loses none.
 */
export function resolveInboundDebounceMs({
  overrideMs = 0,
}: {
  cfg: Config;
  channel: string;
  overrideMs?: number;
}): number {
  return overrideMs;
}

/** Newer plugins hand their work to this, with the lifecycle of the events that it covers. */
const createFlush = ({
  lifecycle,
  dispatch,
}: {
  lifecycle?: Partial<IngressLifecycle>;
  dispatch(lifecycle: IngressLifecycle): Promise<void>;
}): Promise<void> => dispatch(combinedLifecycle([lifecycle ?? {}]));

export interface DebouncerOptions<Item> {
  debounceMs: number;
  buildKey(item: Item): string | null | undefined;
  shouldDebounce?(item: Item): boolean;
  resolveDebounceMs?(item: Item): number | undefined;
  onFlush(items: Item[], flush: typeof createFlush): Promise<unknown>;
  onError?(error: unknown, items: Item[]): void;
}

export interface Debouncer<Item> {
  enqueue(item: Item): Promise<void>;
  flushKey(key: string): Promise<void>;
}

/** Gathers the items of a key until none has come for a while. */
export function createInboundDebouncer<Item>(options: DebouncerOptions<Item>): Debouncer<Item> {
  const bursts = new Map<string, { items: Item[]; timer: NodeJS.Timeout }>();

  async function flush(items: Item[]): Promise<void> {
    try {
      await options.onFlush(items, createFlush);
    } catch (error) {
      if (!options.onError) throw error;
      options.onError(error, items);
    }
  }

  function take(key: string): Item[] {
    const burst = bursts.get(key);
    bursts.delete(key);
    clearTimeout(burst?.timer);
    return burst?.items ?? [];
  }

  async function flushKey(key: string): Promise<void> {
    if (bursts.has(key)) await flush(take(key));
  }

  async function enqueue(item: Item): Promise<void> {
    const key = options.buildKey(item);
    const waitMs = options.resolveDebounceMs?.(item) ?? options.debounceMs;
    if (key && waitMs > 0 && options.shouldDebounce?.(item) !== false) {
      bursts.set(key, { items: [...take(key), item], timer: setTimeout(() => flushKey(key), waitMs) });
      return;
    }
    if (key) await flushKey(key);
    await flush([item]);
  }

  return { enqueue, flushKey };
}
