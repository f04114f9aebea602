import { formatDuration } from "../core/deadline.ts";
import { Problem } from "../core/errors.ts";
import { KeyedQueue } from "../core/keyed-queue.ts";
import { memoize } from "../core/values.ts";
import type { Host } from "../host/host.ts";

/** Lets each session run one turn at a time, and can stop the one that is running. */
class Turns {
  readonly #queue = new KeyedQueue();
  readonly #running = new Map<string, AbortController>();

  run<T>(
    sessionKey: string,
    { timeoutMs, signal }: { timeoutMs: number; signal?: AbortSignal },
    turn: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    return this.#queue.enqueue(sessionKey, async () => {
      signal?.throwIfAborted();
      const controller = new AbortController();
      const stop = (): void => void this.stop(sessionKey);
      const timer = setTimeout(() => controller.abort(timedOut(timeoutMs)), timeoutMs);
      signal?.addEventListener("abort", stop);
      this.#running.set(sessionKey, controller);
      try {
        return await turn(controller.signal);
      } catch (error) {
        throw controller.signal.reason ?? error;
      } finally {
        clearTimeout(timer);
        signal?.removeEventListener("abort", stop);
        this.#running.delete(sessionKey);
      }
    });
  }

  isBusy(sessionKey: string): boolean {
    return this.#queue.isBusy(sessionKey);
  }

  /** Says whether there was a turn to stop. */
  stop(sessionKey: string): boolean {
    const controller = this.#running.get(sessionKey);
    controller?.abort(new Problem("CANCELLED", "The turn was stopped."));
    return controller !== undefined;
  }

  settled(): Promise<void> {
    return this.#queue.settled();
  }
}

function timedOut(timeoutMs: number): Problem {
  return new Problem("TIMED_OUT", `The turn took more than ${formatDuration(timeoutMs)}`, {
    fix: "Ask for less at once, or raise agents.defaults.timeoutSeconds.",
  });
}

export const turnsOf = memoize((_host: Host) => new Turns());
