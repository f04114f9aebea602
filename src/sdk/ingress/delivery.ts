import { messageOf } from "../../core/errors.ts";
import type { Awaitable } from "../../core/values.ts";
import { computeBackoff } from "../values/retry.ts";
import { createDeferred, sleep } from "../values/waiting.ts";
import type { IngressLifecycle } from "./lifecycle.ts";

export const DEFAULT_INGRESS_RETRY_MAX_ATTEMPTS = 8;
export const DEFAULT_INGRESS_ADOPTION_STALL_MS = 300_000;

const GIVE_UP_AFTER_MS = 24 * 3_600_000;
const BACK_OFF = { initialMs: 1000, maxMs: 180_000, factor: 2, jitter: 0.1 };

export type DeliveryResult =
  { kind: "completed" | "deferred" } | { kind: "failed-retryable"; error: unknown } | undefined | void;

export interface RetryRules {
  retryPolicy?: { maxAttempts?: number; deadLetterMinAgeMs?: number };
  /** Answers for an error that trying again cannot mend. */
  resolveNonRetryableFailure?(error: unknown): unknown;
  onLog?(message: string): void;
}

interface Delivery extends RetryRules {
  id: string;
  receivedAt: number;
  signal: AbortSignal;
  deliver(lifecycle: IngressLifecycle): Awaitable<DeliveryResult>;
  freeLane(): void;
}

function attempt({ deliver, signal, freeLane }: Delivery): Promise<void> {
  const outcome = createDeferred();
  const fail = async (error: unknown = new Error("It was abandoned.")): Promise<void> => outcome.reject(error);
  const cancel = (): Promise<void> => fail();
  const lifecycle: IngressLifecycle = {
    abortSignal: signal,
    onAdopted: async () => outcome.resolve(),
    onDeferred: freeLane,
    onAdoptionFinalizing: freeLane,
    onFailed: fail,
    onAbandoned: cancel,
    onCancelled: cancel,
  };
  (async () => {
    const result = await deliver(lifecycle);
    if (result?.kind === "failed-retryable") throw result.error;
    if (result?.kind === "deferred") freeLane();
    else outcome.resolve();
  })().catch(fail);
  signal.addEventListener("abort", cancel);
  return outcome.promise.finally(() => signal.removeEventListener("abort", cancel));
}

/** Delivers one event, again and again if it fails. Resolves to `false` if it was stopped first, and must be kept. */
export async function deliverWithRetries(delivery: Delivery): Promise<boolean> {
  const { id, signal, receivedAt } = delivery;
  const { maxAttempts = DEFAULT_INGRESS_RETRY_MAX_ATTEMPTS, deadLetterMinAgeMs = GIVE_UP_AFTER_MS } =
    delivery.retryPolicy ?? {};
  for (let count = 1; !signal.aborted; count++) {
    try {
      await attempt(delivery);
      return true;
    } catch (error) {
      if (signal.aborted) break;
      // An outage must not lose the event, and an event that always fails must not hold up its chat for a day.
      if (count >= maxAttempts) delivery.freeLane();
      const isStale = count >= maxAttempts && Date.now() - receivedAt >= deadLetterMinAgeMs;
      const isFinal = isStale || Boolean(delivery.resolveNonRetryableFailure?.(error));
      delivery.onLog?.(
        `event ${id} failed, and ${isFinal ? "is given up" : "will be tried again"}: ${messageOf(error)}`,
      );
      if (isFinal) return true;
      await sleep(computeBackoff(BACK_OFF, count), signal).catch(() => {});
    }
  }
  return false;
}
