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
  #life?: AbortController = new AbortController();

  constructor(scope: Scope, step: Step) {
    this.#scope = scope;
    this.#step = step;
  }

  wake(lane: string): void {
    if (!this.#life) return;
    if (this.#workers.has(lane)) return void this.#wokenAgain.add(lane);
    clearTimeout(this.#timers.get(lane));
    this.#timers.delete(lane);
    const life = this.#life;
    // The work is the gateway's own, whichever plugin's call set it off.
    this.#workers.set(
      lane,
      this.#scope.run(() => this.#work(lane, life)),
    );
  }

  /** Takes no more work, gives that in hand `graceMs` to end, and then aborts it. The rest stays in the store. */
  async stop(graceMs: number): Promise<void> {
    const life = this.#life;
    this.#life = undefined;
    for (const timer of this.#timers.values()) clearTimeout(timer);
    await waitAtMost(Promise.all(this.#workers.values()), graceMs);
    life?.abort();
  }

  async #work(lane: string, life: AbortController): Promise<void> {
    let delayMs: number | undefined;
    do {
      delayMs = await this.#step(lane, life.signal).catch((error: unknown) => {
        if (this.#life) this.#scope.log.error(`Messages of ${lane} are held up: ${detailsOf(error)}`);
        return RETRY_AFTER_ERROR_MS;
      });
    } while (this.#life && (this.#wokenAgain.delete(lane) || delayMs === 0));
    this.#workers.delete(lane);
    if (this.#life && delayMs)
      this.#timers.set(
        lane,
        setTimeout(() => this.wake(lane), delayMs),
      );
  }
}

/** Doubles with each attempt, with some spread so that many who failed together do not return together. */
export function backoffMs(attempt: number, firstMs: number, longestMs: number): number {
  return Math.ceil(Math.min(firstMs * 2 ** attempt, longestMs) * (0.8 + Math.random() * 0.2));
}
