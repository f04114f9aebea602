import { memoize } from "../core/values.ts";
import type { Host } from "./host.ts";

/** Holds new requests back while the plugins are not in a state to serve them. */
class Readiness {
  /** What a request must wait for, if anything. */
  pending?: Promise<unknown>;
  /** What a call of one plugin's tools or routes must wait for, by the plugin's id. */
  readonly pendingByPlugin = new Map<string, Promise<unknown>>();

  holdPluginDuring(id: string, work: () => Promise<void>): Promise<void> {
    const result = work().finally(() => this.pendingByPlugin.delete(id));
    this.pendingByPlugin.set(id, Promise.allSettled([result]));
    return result;
  }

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
