import { Problem } from "../core/errors.ts";
import { KeyedQueue } from "../core/keyed-queue.ts";
import { type Awaitable, memoize } from "../core/values.ts";
import type { Host } from "../host/host.ts";

/** Tells whether a file, by its real path, must stay as it is. */
export type Hold = (file: string) => Awaitable<boolean>;

/** The changes that file tools make. A model may edit one file several times in one step, and each sees the one before. */
class FileChanges {
  readonly #queue = new KeyedQueue();
  readonly #holds = new Set<Hold>();

  make(file: string, change: () => Promise<void>): Promise<void> {
    return this.#queue.enqueue(file, async () => {
      for (const isHeld of this.#holds) {
        if (!(await isHeld(file))) continue;
        throw new Problem("CONFLICT", `${file} is code that is being run`, { fix: "Change it when that has ended." });
      }
      await change();
    });
  }

  /** Runs `work` once the changes under way are made, and refuses later ones to the held files until it ends. */
  async holding(isHeld: Hold, work: () => Promise<unknown>): Promise<unknown> {
    this.#holds.add(isHeld);
    try {
      await this.#queue.settled();
      return await work();
    } finally {
      this.#holds.delete(isHeld);
    }
  }
}

export const fileChangesOf = memoize((_host: Host) => new FileChanges());
