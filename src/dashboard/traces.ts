import type { Step } from "../core/activity.ts";
import { memoize } from "../core/values.ts";
import type { Host } from "../host/host.ts";

const MOST_TRACES = 100;
const MOST_STEPS = 300;
const LONGEST_DETAIL = 400;

/** What happened between one message and its answer. */
export interface Trace {
  runId: string;
  sessionKey: string;
  /** In the order in which they ended. */
  steps: Step[];
  /** How many more steps there were than are kept. */
  omitted: number;
}

/** The latest traces, in memory. */
class Traces {
  readonly byRun = new Map<string, Trace>();
  readonly #host: Host;

  constructor(host: Host) {
    this.#host = host;
  }

  readonly record = (step: Step): void => {
    const { runId, sessionKey, kind } = step;
    const trace = this.byRun.get(runId) ?? { runId, sessionKey, steps: [], omitted: 0 };
    this.byRun.set(runId, trace);
    if (this.byRun.size > MOST_TRACES) this.byRun.delete(this.byRun.keys().next().value as string);
    // The turn's own step comes last, and tells how it all ended.
    if (trace.steps.length >= MOST_STEPS && kind !== "turn") return void trace.omitted++;
    // A slice would keep the whole of a long text alive, which a copy does not.
    const detail = step.detail && structuredClone(this.#host.log.redact(step.detail).slice(0, LONGEST_DETAIL));
    trace.steps.push({ ...step, detail });
  };
}

export const tracesOf = memoize((host: Host) => new Traces(host));
