import { setTimeout as delay } from "node:timers/promises";
import { formatDuration, withDeadline } from "../../core/deadline.ts";
import { Problem } from "../../core/errors.ts";
import { KeyedQueue } from "../../core/keyed-queue.ts";
import { memoize } from "../../core/values.ts";
import { resolveTimerTimeoutMs } from "./numbers.ts";

/** Rejects with an `AbortError` when the signal is aborted first. */
export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return delay(resolveTimerTimeoutMs(ms, 0, 0), undefined, { signal });
}

export const sleepWithAbort = sleep;

/** Resolves when the signal is aborted, and at once if there is none. */
export async function waitForAbortSignal(signal?: AbortSignal): Promise<void> {
  if (signal && !signal.aborted)
    await new Promise((resolve) => signal.addEventListener("abort", resolve, { once: true }));
}

interface TimeoutOptions {
  message?: string;
  label?: string;
  createError?(): Error;
}

const timedOut = (label: string, timeoutMs: number): Problem =>
  new Problem("TIMED_OUT", `${label} timed out after ${formatDuration(timeoutMs)}.`);

/** Rejects once the time is up. A limit of zero means none. */
export function withTimeout<T>(work: Promise<T>, timeoutMs: number, how: string | TimeoutOptions = {}): Promise<T> {
  const {
    label = "The operation",
    message,
    createError,
  }: TimeoutOptions = typeof how === "string" ? { label: how } : how;
  const late = (): Error =>
    createError?.() ?? (message ? new Problem("TIMED_OUT", message) : timedOut(label, timeoutMs));
  return timeoutMs > 0 ? withDeadline(work, resolveTimerTimeoutMs(timeoutMs, timeoutMs), late) : work;
}

export interface TimeoutSignal {
  signal?: AbortSignal;
  /** Starts the time again. */
  refresh(): void;
  cleanup(): void;
}

/** A signal that is aborted with its parent, or when the time is up. */
export function buildTimeoutAbortSignal(options: {
  timeoutMs?: number;
  signal?: AbortSignal;
  operation?: string;
}): TimeoutSignal {
  const { timeoutMs, signal, operation = "The request" } = options;
  const late = new AbortController();
  const abort = (ms: number): void => late.abort(new DOMException(timedOut(operation, ms).message, "TimeoutError"));
  const timer = timeoutMs ? setTimeout(abort, resolveTimerTimeoutMs(timeoutMs, 1), timeoutMs) : undefined;
  return {
    signal: timer ? AbortSignal.any(signal ? [signal, late.signal] : [late.signal]) : signal,
    refresh: () => void timer?.refresh(),
    cleanup: () => clearTimeout(timer),
  };
}

export interface Deferred<T> {
  promise: Promise<T>;
  resolve(value: T | PromiseLike<T>): void;
  reject(reason?: unknown): void;
}

export function createDeferred<T = void>(): Deferred<T> {
  const deferred = {} as Deferred<T>;
  deferred.promise = new Promise((resolve, reject) => Object.assign(deferred, { resolve, reject }));
  return deferred;
}

const queueOf = memoize((_tails: object) => new KeyedQueue());

/** Runs the tasks of one key in turn. Calls that pass the same `tails` share a queue. */
export function enqueueKeyedTask<T>(job: {
  tails: object;
  key: string;
  task(): Promise<T>;
  hooks?: { onEnqueue?(): void; onSettle?(): void };
}): Promise<T> {
  job.hooks?.onEnqueue?.();
  return queueOf(job.tails).enqueue(job.key, job.task).finally(job.hooks?.onSettle);
}
