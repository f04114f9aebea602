import { setMaxListeners } from "node:events";

/** Like `AbortSignal.any`, which on Node 20 leaves something behind in a long-lived source for each use. */
export function following(...sources: (AbortSignal | undefined)[]): { signal: AbortSignal; detach(): void } {
  const controller = new AbortController();
  const follow = (): void => {
    const aborted = sources.find((source) => source?.aborted);
    if (aborted) controller.abort(aborted.reason);
  };
  setMaxListeners(0, controller.signal);
  for (const source of sources) source?.addEventListener("abort", follow);
  follow();
  return {
    signal: controller.signal,
    detach() {
      for (const source of sources) source?.removeEventListener("abort", follow);
    },
  };
}
