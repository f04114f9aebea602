import { AsyncLocalStorage } from "node:async_hooks";
import { memoize } from "../../../core/values.ts";
import type { PluginLink } from "../../link.ts";

// What the SDK has to know of the gateway's hold on a channel plugin.

/** The signal of each account's latest run, which aborts when that run ends. */
export const accountRunsOf = memoize((_link: PluginLink) => new Map<string, AbortSignal>());

const deliveries = new AsyncLocalStorage<{ isUnderWay: boolean }>();

/** Runs a plugin's sending of something from the outbox, which has been through the sending hooks. */
export async function asDelivery<Result>(send: () => Promise<Result>): Promise<Result> {
  const delivery = { isUnderWay: true };
  try {
    return await deliveries.run(delivery, send);
  } finally {
    // A connection that the send opened would otherwise pass for this delivery for as long as it lives.
    delivery.isUnderWay = false;
  }
}

export const isInDelivery = (): boolean => deliveries.getStore()?.isUnderWay === true;
