import type { Awaitable } from "./values.ts";

/** Runs the tasks of one key one at a time, in order. Different keys do not wait for each other. */
export class KeyedQueue {
  readonly #tails = new Map<string, Promise<void>>();

  enqueue<T>(key: string, task: () => Awaitable<T>): Promise<T> {
    const result = (this.#tails.get(key) ?? Promise.resolve()).then(task);
    const forget = (): void => {
      if (this.#tails.get(key) === tail) this.#tails.delete(key);
    };
    const tail = result.then(forget, forget);
    this.#tails.set(key, tail);
    return result;
  }

  isBusy(key: string): boolean {
    return this.#tails.has(key);
  }

  /** Resolves when all that is queued now has ended. */
  async settled(): Promise<void> {
    await Promise.all(this.#tails.values());
  }
}
