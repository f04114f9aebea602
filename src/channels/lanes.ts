import { setMaxListeners } from "node:events";
import { setImmediate as nextLoop } from "node:timers/promises";
import { waitAtMost } from "../core/deadline.ts";
import { detailsOf } from "../core/errors.ts";
import type { Host } from "../host/host.ts";

const RETRY_AFTER_ERROR_MS = 5000;

export type Box = "inbox" | "outbox";

declare module "../cluster/cluster.ts" {
  interface News {
    /** `to` is a gateway's id, or an account, which stands for the gateway that runs it. */
    lane: { box: Box; lane: string; to: string };
  }
}

/** Does the oldest work of a lane. Resolves to the time until it should be asked again, or to nothing if it is empty. */
export type Step = (lane: string, signal: AbortSignal) => Promise<number | undefined>;

/**
 * Gives each lane one worker at a time, which is what keeps its rows in order. A worker that finds a row already in
 * progress therefore knows that its last worker died. That holds across gateways.
 */
export class Lanes {
  readonly #host: Host;
  readonly #box: Box;
  readonly #step: Step;
  readonly #workers = new Map<string, Promise<void>>();
  readonly #wokenAgain = new Set<string>();
  readonly #timers = new Map<string, NodeJS.Timeout>();
  readonly #life = new AbortController();
  #isOpen = true;

  constructor(host: Host, box: Box, step: Step) {
    this.#host = host;
    this.#box = box;
    this.#step = step;
    setMaxListeners(0, this.#life.signal);
  }

  wake(lane: string): void {
    if (!this.#isOpen) return;
    if (this.#workers.has(lane)) this.#wokenAgain.add(lane);
    else {
      // The work is the gateway's own, whichever plugin's call set it off.
      const worker = this.#host.scope.run(() => this.#work(lane));
      this.#workers.set(lane, worker);
    }
  }

  /** Wakes the lanes that have rows which no other gateway keeps. */
  async resume(rows: { lane: string; keeper: string | null }[]): Promise<void> {
    for (const keeper of new Set(rows.map((row) => row.keeper))) {
      if (await this.#host.cluster.isPeer(keeper)) continue;
      for (const row of rows) if (row.keeper === keeper) this.wake(row.lane);
    }
  }

  /** Leaves a lane to the gateway that must do its next row. */
  refer(lane: string, to: string): undefined {
    this.#host.cluster.tell("lane", { box: this.#box, lane, to });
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
    const { cluster, scope } = this.#host;
    const options = { signal: this.#life.signal, isApart: true };
    let delayMs: number | undefined;
    do {
      delayMs = await cluster
        .hold(`${this.#box} ${lane}`, (signal) => this.#drain(lane, signal), options)
        .catch((error: unknown) => {
          if (this.#isOpen) scope.log.error(`Messages of ${lane} are held up: ${detailsOf(error)}`);
          return RETRY_AFTER_ERROR_MS;
        });
    } while (this.#wokenAgain.delete(lane) && this.#isOpen);
    this.#workers.delete(lane);
    if (!this.#isOpen || !delayMs) return;
    const timer = setTimeout(() => this.wake(lane), delayMs);
    this.#timers.set(lane, timer);
  }

  async #drain(lane: string, signal: AbortSignal): Promise<number | undefined> {
    while (this.#isOpen) {
      this.#wokenAgain.delete(lane);
      const delayMs = await this.#step(lane, signal);
      if (delayMs !== 0) return delayMs;
      // The store answers without waiting, so a long backlog would otherwise keep every socket waiting.
      await nextLoop();
    }
    return undefined;
  }
}
