import type { Step } from "../core/activity.ts";
import type { Trace } from "./traces.ts";

export interface TraceSummary extends Pick<Step, "runId" | "sessionKey" | "startedAt" | "durationMs" | "outcome"> {
  /** The tools and commands that it called. */
  calls: string[];
  stepCount: number;
}

const WORST_FIRST = ["failed", "blocked"] as const;

export function summarize({ runId, sessionKey, steps, omitted }: Trace): TraceSummary {
  const startedAt = Math.min(...steps.map((step) => step.startedAt));
  const calls = steps.filter(({ kind }) => kind === "tool" || kind === "command").map(({ name }) => name);
  return {
    runId,
    sessionKey,
    startedAt,
    durationMs: Math.max(...steps.map((step) => step.startedAt - startedAt + step.durationMs)),
    outcome: WORST_FIRST.find((bad) => steps.some(({ outcome }) => outcome === bad)) ?? "ok",
    calls: [...new Set(calls)],
    stepCount: steps.length + omitted,
  };
}
