import { mkdir } from "node:fs/promises";
import path from "node:path";
import { lock } from "proper-lockfile";
import { Problem, systemCodeOf } from "./errors.ts";
import { KeyedQueue } from "./keyed-queue.ts";
import type { Awaitable } from "./values.ts";

/** A holder renews its lock as it works, so one this old was left by a process that was killed. */
const STALE_MS = 5000;
const RETRY_MS = 25;

const inThisProcess = new KeyedQueue();

/** Runs `task` while no other task, in any process, holds the lock on `file`. The file need not exist. */
export function withFileLock<T>(file: string, task: () => Awaitable<T>, waitMs = 30_000): Promise<T> {
  return inThisProcess.enqueue(file, async () => {
    await mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
    let isHeld = true;
    const release = await lock(file, {
      realpath: false,
      stale: STALE_MS,
      retries: { retries: waitMs / RETRY_MS, factor: 1, minTimeout: RETRY_MS },
      // The default throws from a timer, which would end the gateway after a laptop's sleep.
      onCompromised: () => (isHeld = false),
    }).catch((cause: unknown) => {
      if (systemCodeOf(cause) !== "ELOCKED") throw cause;
      throw new Problem("CONFLICT", `Another command is still changing ${file}`, {
        fix: "Try again when it ends.",
        cause,
      });
    });
    try {
      return await task();
    } finally {
      if (isHeld) await release();
    }
  });
}
