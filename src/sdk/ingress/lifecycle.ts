import type { Fields } from "../../core/values.ts";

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

export const bindIngressLifecycleToReplyOptions = (lifecycle: IngressLifecycle): Fields => ({
  turnAdoptionLifecycle: lifecycle,
});

type Report = Exclude<keyof IngressLifecycle, "abortSignal">;

/** One lifecycle for several events that are answered together. Whatever is said of it is said of each. */
export function combinedLifecycle(all: Partial<IngressLifecycle>[], onReport?: () => void): IngressLifecycle {
  const tell = (name: Report) => async (error?: unknown) => {
    onReport?.();
    await Promise.all(all.map((lifecycle) => lifecycle[name]?.(error)));
  };
  return {
    abortSignal: AbortSignal.any(all.flatMap(({ abortSignal }) => abortSignal ?? [])),
    onAdopted: tell("onAdopted"),
    onDeferred: tell("onDeferred"),
    onAdoptionFinalizing: tell("onAdoptionFinalizing"),
    onFailed: tell("onFailed"),
    onAbandoned: tell("onAbandoned"),
    onCancelled: tell("onCancelled"),
  };
}

/** The combined lifecycle, and ways to end it for when the code that it was handed to has said nothing. */
export function fanInChannelIngressLifecycles(
  given: (IngressLifecycle | undefined)[],
): { lifecycle?: IngressLifecycle } & Record<"settle" | "abandon" | "cancel", (error?: unknown) => Promise<void>> {
  const all = given.filter((lifecycle) => lifecycle !== undefined);
  let isReported = false;
  const lifecycle = combinedLifecycle(all, () => {
    isReported = true;
  });
  const ending = (name: Report) => async (error?: unknown) => (isReported ? undefined : lifecycle[name](error));
  const endings = { settle: ending("onAdopted"), abandon: ending("onFailed"), cancel: ending("onCancelled") };
  return { lifecycle: all.length > 0 ? lifecycle : undefined, ...endings };
}
