import { memoize } from "../core/values.ts";
import type { Host } from "./host.ts";

/** Holds new requests back while the plugins are not in a state to serve them. */
class Readiness {
  /** What a request must wait for, if anything. */
  pending?: Promise<unknown>;

  async holdDuring<T>(work: () => Promise<T>): Promise<T> {
    const result = Promise.resolve().then(work);
    const pending = Promise.allSettled([this.pending, result]).then(() => {
      if (this.pending === pending) this.pending = undefined;
    });
    this.pending = pending;
    return result;
  }
}

export const readinessOf = memoize((_host: Host) => new Readiness());
