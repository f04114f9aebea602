import { messageOf } from "../../core/errors.ts";
import { KeyedQueue } from "../../core/keyed-queue.ts";
import type { Awaitable } from "../../core/values.ts";
import { logWarn } from "../host/logging.ts";
import type { ChannelAccountSnapshot } from "./contract.ts";

interface RunOptions {
  setStatus?(patch: ChannelAccountSnapshot): void;
  abortSignal?: AbortSignal;
}

export interface RunStateMachine {
  isActive(): boolean;
  onRunStart(): void;
  onRunEnd(): void;
  deactivate(): void;
}

/** Keeps an account's status told of how many messages it is working on, until the account stops. */
export function createRunStateMachine({ setStatus, abortSignal }: RunOptions): RunStateMachine {
  let [activeRuns, isOver] = [0, false];
  const isActive = (): boolean => !isOver && !abortSignal?.aborted;
  const count = (change: number): void => {
    activeRuns = Math.max(0, activeRuns + change);
    if (isActive()) setStatus?.({ activeRuns, busy: activeRuns > 0, ...(change && { lastRunActivityAt: Date.now() }) });
  };
  count(0);
  return {
    isActive,
    onRunStart: () => count(1),
    onRunEnd: () => count(-1),
    deactivate() {
      isOver = true;
    },
  };
}

type Run = (context: { lifecycleSignal?: AbortSignal }) => Promise<unknown>;

/** Runs the tasks of each key in order. Those that still wait when the account stops are dropped. */
export function createChannelRunQueue(options: RunOptions & { onError?(error: unknown): void }): {
  enqueue(key: string, run: Run): void;
  deactivate(): void;
} {
  const { onError = (error) => logWarn(`A queued message failed: ${messageOf(error)}`) } = options;
  const [queue, state] = [new KeyedQueue(), createRunStateMachine(options)];
  async function track(run: Run): Promise<void> {
    if (!state.isActive()) return;
    state.onRunStart();
    try {
      await run({ lifecycleSignal: options.abortSignal });
    } finally {
      state.onRunEnd();
    }
  }
  return {
    enqueue: (key, run) => void queue.enqueue(key, () => track(run)).catch(onError),
    deactivate: state.deactivate,
  };
}

export interface ArmableStallWatchdog {
  arm(atMs?: number): void;
  /** Notes a sign of life. */
  touch(atMs?: number): void;
  disarm(): void;
  stop(): void;
  isArmed(): boolean;
}

/** Calls `onTimeout` once when an armed connection has been silent for `timeoutMs`. */
export function createArmableStallWatchdog(options: {
  label: string;
  timeoutMs: number;
  abortSignal?: AbortSignal;
  runtime?: { error?(message: string): void };
  onTimeout(stall: { idleMs: number; timeoutMs: number }): Awaitable<unknown>;
}): ArmableStallWatchdog {
  const { label, timeoutMs, abortSignal } = options;
  const report = options.runtime?.error ?? logWarn;
  let timer: NodeJS.Timeout | undefined;
  let isStopped = abortSignal?.aborted;

  function disarm(): void {
    clearTimeout(timer);
    timer = undefined;
  }
  async function giveUp(idleMs: number): Promise<void> {
    disarm();
    report(`${label}: nothing was heard for ${Math.round(idleMs / 1000)} seconds.`);
    await options.onTimeout({ idleMs, timeoutMs });
  }
  function arm(atMs = Date.now()): void {
    disarm();
    if (isStopped) return;
    const expire = () => giveUp(Date.now() - atMs).catch((error: unknown) => report(`${label}: ${messageOf(error)}`));
    timer = setTimeout(expire, Math.max(0, atMs + timeoutMs - Date.now())).unref();
  }
  function stop(): void {
    isStopped = true;
    disarm();
    abortSignal?.removeEventListener("abort", stop);
  }
  abortSignal?.addEventListener("abort", stop);
  return { arm, disarm, stop, touch: (atMs) => timer && arm(atMs), isArmed: () => timer !== undefined };
}
