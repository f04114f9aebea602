import { setMaxListeners } from "node:events";
import { setImmediate as nextLoop } from "node:timers/promises";
import { waitAtMost } from "../core/deadline.ts";
import { detailsOf } from "../core/errors.ts";
import type { Scope } from "../core/scope.ts";

const RETRY_AFTER_ERROR_MS = 5000;

/** Does the oldest work of a lane. Resolves to the time until it should be asked again, or to nothing if it is empty. */
export type Step = (lane: string, signal: AbortSignal) => Promise<number | undefined>;

/**
 * Gives each lane one worker at a time, which is what keeps its rows in order. A worker that finds a row already in
 * progress therefore knows that its last worker died. Several gateways must hold a lane between them here.
 */
export class Lanes {
  readonly #scope: Scope;
  readonly #step: Step;
  readonly #workers = new Map<string, Promise<void>>();
  readonly #wokenAgain = new Set<string>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #life = new AbortController();
  #isOpen = true;

  constructor(scope: Scope, step: Step) {
    this.#scope = scope;
    this.#step = step;
    setMaxListeners(0, this.#life.signal);
  }

  wake(lane: string): void {
    if (!this.#isOpen) return;
    if (this.#workers.has(lane)) this.#wokenAgain.add(lane);
    else {
      // The work is the gateway's own, whichever plugin's call set it off.
      const worker = this.#scope.run(() => this.#work(lane));
      this.#workers.set(lane, worker);
    }
  }

  /** Starts no more work. What is left stays in the store. */
  close(): void {
    this.#isOpen = false;
    for (const timer of this.#timers.values()) clearTimeout(timer);
  }

  /** Closes, gives the work in hand `graceMs` to end, and then aborts it. */
  async stop(graceMs: number): Promise<void> {
    this.close();
    await waitAtMost(Promise.all(this.#workers.values()), graceMs);
    this.#life.abort();
  }

  async #work(lane: string): Promise<void> {
    clearTimeout(this.#timers.get(lane));
    this.#timers.delete(lane);
    let delayMs: number | undefined;
    do {
      // The store answers without waiting, so a long backlog would otherwise keep every socket waiting.
      if (delayMs === 0) await nextLoop();
      if (!this.#isOpen) break;
      delayMs = await this.#step(lane, this.#life.signal).catch((error: unknown) => {
        if (this.#isOpen) this.#scope.log.error(`Messages of ${lane} are held up: ${detailsOf(error)}`);
        return RETRY_AFTER_ERROR_MS;
      });
    } while (this.#wokenAgain.delete(lane) || delayMs === 0);
    this.#workers.delete(lane);
    if (!this.#isOpen || !delayMs) return;
    const timer = setTimeout(() => this.wake(lane), delayMs);
    this.#timers.set(lane, timer);
  }
}

/** Doubles with each attempt, with some spread so that many who failed together do not return together. */
export function backoffMs(attempt: number, firstMs: number, longestMs: number): number {
  return Math.ceil(Math.min(firstMs * 2 ** attempt, longestMs) * (0.8 + Math.random() * 0.2));
}
