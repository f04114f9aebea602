import { setTimeout as sleep } from "node:timers/promises";
import { type Caller, formatDuration, Problem } from "openclaw/plugin-sdk/plugin-kit";
import type { Values } from "../language/references.ts";
import type { Bridge } from "./bridge.ts";

/** What a stage or step runs with. Each level passes a narrowed copy inward. */
export interface Context {
  caller: Caller;
  cwd: string;
  env: NodeJS.ProcessEnv;
  values: Values;
  maxStdoutBytes: number;
  /** Its reason is the error to report. */
  signal: AbortSignal;
  bridge: Bridge;
}

/** Runs `work` with a signal that also fires after `timeoutMs`. `setting` is what the user would raise. */
export async function within<T>(
  timeoutMs: number | undefined,
  setting: string,
  context: Context,
  work: (context: Context) => Promise<T>,
): Promise<T> {
  if (timeoutMs === undefined) return work(context);
  const deadline = new AbortController();
  const timer = setTimeout(() => {
    const what = `It timed out after ${formatDuration(timeoutMs)}`;
    deadline.abort(new Problem("TIMED_OUT", what, { fix: `Raise ${setting} if it needs longer.` }));
  }, timeoutMs);
  try {
    return await work({ ...context, signal: AbortSignal.any([context.signal, deadline.signal]) });
  } finally {
    clearTimeout(timer);
  }
}

export function pause(ms: number, { signal }: Context): Promise<void> {
  return sleep(ms, undefined, { signal }).catch(() => signal.throwIfAborted());
}

export function tooMuchOutput(subject: string, maxStdoutBytes: number): Problem {
  return new Problem("LIMIT_EXCEEDED", `${subject} is larger than ${maxStdoutBytes} bytes`, {
    fix: "Print less, or raise maxStdoutBytes.",
  });
}
