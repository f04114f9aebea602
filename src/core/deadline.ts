/** A timer that is given more than about 24 days fires at once, so a limit meant as "never" is held to that. */
export const timerDelay = (ms: number): number => Math.min(ms, 2 ** 31 - 1);

/** Waits for `work`, or rejects with `late()` once the time is up. The work itself goes on. */
export function withDeadline<T>(work: PromiseLike<T>, timeoutMs: number, late: () => Error): Promise<T> {
  if (timeoutMs === Number.POSITIVE_INFINITY) return Promise.resolve(work);
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(late()), timerDelay(timeoutMs));
    work.then(
      (value) => {
        clearTimeout(timer);
        resolve(value);
      },
      (error: unknown) => {
        clearTimeout(timer);
        reject(error);
      },
    );
  });
}

/** Waits for `work` to succeed or fail, but no longer than `timeoutMs`. */
export async function waitAtMost(work: PromiseLike<unknown>, timeoutMs: number): Promise<void> {
  await withDeadline(work, timeoutMs, () => new Error("late")).catch(() => {});
}

/** Waits for `work`, or rejects with the signal's reason, so that code which ignores a signal holds nobody up. */
export function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    if (signal.aborted) abort();
    else signal.addEventListener("abort", abort, { once: true });
    const forget = (): void => signal.removeEventListener("abort", abort);
    work.then(resolve, reject).then(forget);
  });
}

export function formatDuration(ms: number): string {
  return ms < 1000 ? `${Math.round(ms)} ms` : `${Number((ms / 1000).toFixed(1))} s`;
}
