import { messageOf } from "../../core/errors.ts";
import type { Awaitable, Fields } from "../../core/values.ts";
import { computeBackoff } from "../values/retry.ts";
import { createDeferred, sleep } from "../values/waiting.ts";

export const DEFAULT_INGRESS_RETRY_MAX_ATTEMPTS = 8;
export const DEFAULT_INGRESS_ADOPTION_STALL_MS = 300_000;

const BACK_OFF = { initialMs: 1000, maxMs: 180_000, factor: 2, jitter: 0.1 };

/** How the code that handles an event says what became of it. */
export interface IngressLifecycle {
  abortSignal: AbortSignal;
  /** The gateway has it, and it need not be delivered again. */
  onAdopted(): Promise<void>;
  /** It is on its way, and the next of its lane may follow. One of the others is called later. */
  onDeferred(): void;
  onAdoptionFinalizing(): void;
  onFailed(error: unknown): Promise<void>;
  onAbandoned(): Promise<void>;
  onCancelled(): Promise<void>;
}

export type DeliveryResult =
  { kind: "completed" | "deferred" } | { kind: "failed-retryable"; error: unknown } | undefined | void;

export interface RetryRules {
  retryPolicy?: { maxAttempts?: number };
  /** Answers for an error that trying again cannot mend. */
  resolveNonRetryableFailure?(error: unknown): unknown;
  onLog?(message: string): void;
}

interface Delivery extends RetryRules {
  id: string;
  signal: AbortSignal;
  deliver(lifecycle: IngressLifecycle): Awaitable<DeliveryResult>;
  freeLane(): void;
}

export const bindIngressLifecycleToReplyOptions = (lifecycle: IngressLifecycle): Fields => ({
  turnAdoptionLifecycle: lifecycle,
});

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
  const { id, signal, retryPolicy: { maxAttempts = DEFAULT_INGRESS_RETRY_MAX_ATTEMPTS } = {} } = delivery;
  for (let count = 1; !signal.aborted; count++) {
    try {
      await attempt(delivery);
      return true;
    } catch (error) {
      if (signal.aborted) break;
      const isFinal = count >= maxAttempts || Boolean(delivery.resolveNonRetryableFailure?.(error));
      delivery.onLog?.(
        `event ${id} failed, and ${isFinal ? "is given up" : "will be tried again"}: ${messageOf(error)}`,
      );
      if (isFinal) return true;
      await sleep(computeBackoff(BACK_OFF, count), signal).catch(() => {});
    }
  }
  return false;
}

/** One lifecycle for several events that are answered together. Whatever is said of it is said of each. */
export function fanInChannelIngressLifecycles(given: (IngressLifecycle | undefined)[]): {
  lifecycle?: IngressLifecycle;
  settle(): Promise<void>;
  abandon(error?: unknown): Promise<void>;
  cancel(): Promise<void>;
} {
  const all = given.filter((lifecycle) => lifecycle !== undefined);
  let isHandedOn = false;
  const tell = (name: Exclude<keyof IngressLifecycle, "abortSignal">) => async (error?: unknown) => {
    isHandedOn = true;
    await Promise.all(all.map((lifecycle) => lifecycle[name]?.(error)));
  };
  const unlessHandedOn = (name: Parameters<typeof tell>[0]) => async (error?: unknown) =>
    isHandedOn ? undefined : tell(name)(error);
  const lifecycle: IngressLifecycle = {
    abortSignal: AbortSignal.any(all.map(({ abortSignal }) => abortSignal)),
    onAdopted: tell("onAdopted"),
    onDeferred: tell("onDeferred"),
    onAdoptionFinalizing: tell("onAdoptionFinalizing"),
    onFailed: tell("onFailed"),
    onAbandoned: tell("onAbandoned"),
    onCancelled: tell("onCancelled"),
  };
  const endings = {
    settle: unlessHandedOn("onAdopted"),
    abandon: unlessHandedOn("onAbandoned"),
    cancel: unlessHandedOn("onCancelled"),
  };
  return { lifecycle: all.length > 0 ? lifecycle : undefined, ...endings };
}
