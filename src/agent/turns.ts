import type { Cluster } from "../cluster/cluster.ts";
import { formatDuration, timerDelay } from "../core/deadline.ts";
import { Problem } from "../core/errors.ts";
import { KeyedQueue } from "../core/keyed-queue.ts";
import { memoize } from "../core/values.ts";
import type { Host } from "../host/host.ts";

declare module "../cluster/cluster.ts" {
  interface News {
    stopTurn: string;
  }
}

/** Lets each session run one turn at a time, on whichever gateway, and can stop the one that is running. */
class Turns {
  readonly #cluster: Cluster;
  readonly #queue = new KeyedQueue();
  readonly #running = new Map<string, AbortController>();

  constructor(cluster: Cluster) {
    this.#cluster = cluster;
    cluster.on("stopTurn", (sessionKey) => this.#stopHere(sessionKey));
  }

  run<T>(
    sessionKey: string,
    { timeoutMs, signal }: { timeoutMs: number; signal?: AbortSignal },
    turn: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    const take = async (held: AbortSignal): Promise<T> => {
      held.throwIfAborted();
      const controller = new AbortController();
      // A turn that its gateway had to give up has failed, and must not pass for one that was stopped.
      const stop = (): void => controller.abort(signal?.aborted ? stopped() : held.reason);
      const timer = setTimeout(() => controller.abort(timedOut(timeoutMs)), timerDelay(timeoutMs));
      held.addEventListener("abort", stop);
      this.#running.set(sessionKey, controller);
      try {
        return await turn(controller.signal);
      } catch (error) {
        throw controller.signal.reason ?? error;
      } finally {
        clearTimeout(timer);
        held.removeEventListener("abort", stop);
        this.#running.delete(sessionKey);
      }
    };
    return this.#queue.enqueue(sessionKey, () => this.#cluster.hold(`turn ${sessionKey}`, take, { signal }));
  }

  isBusy(sessionKey: string): Promise<boolean> {
    return this.#cluster.isHeld(`turn ${sessionKey}`);
  }

  /** Says whether there was a turn to stop. */
  async stop(sessionKey: string): Promise<boolean> {
    if (this.#stopHere(sessionKey)) return true;
    const isElsewhere = this.#cluster.isShared && (await this.isBusy(sessionKey));
    if (isElsewhere) this.#cluster.tell("stopTurn", sessionKey);
    return isElsewhere;
  }

  #stopHere(sessionKey: string): boolean {
    const controller = this.#running.get(sessionKey);
    controller?.abort(stopped());
    return controller !== undefined;
  }

  settled(): Promise<void> {
    return this.#queue.settled();
  }
}

const stopped = (): Problem => new Problem("CANCELLED", "The turn was stopped.");

function timedOut(timeoutMs: number): Problem {
  return new Problem("TIMED_OUT", `The turn took more than ${formatDuration(timeoutMs)}`, {
    fix: "Ask for less at once, or raise agents.defaults.timeoutSeconds.",
  });
}

export const turnsOf = memoize((host: Host) => new Turns(host.cluster));
