import type { Caller, Fields } from "openclaw/plugin-sdk/plugin-kit";
import type { StepResult } from "../language/references.ts";
import type { Sources } from "../language/workflow-file.ts";
import type { Flow } from "../stages/command.ts";
import type { Scripts } from "./scripts.ts";

export interface Limits {
  /** For each stretch between gates. Waiting for a person does not count. */
  timeoutMs: number;
  maxStdoutBytes: number;
}

export interface StepReport {
  id: string;
  status: "ok" | "skipped" | "failed";
  durationMs: number;
}

/** All that a run needs to go on, as plain data. A halted run is stored whole, with the text of its files. */
export interface Run extends Limits {
  id: string;
  name: string;
  source: { pipeline: string } | { file: string; sources: Sources };
  args: Fields;
  cwd: string;
  caller: Caller;
  startedAt: number;
  /** The code that it may run, as it was when it last had leave or asked for it. */
  scripts?: Scripts;
  /** Whether a person has trusted its file and its scripts. */
  isTrusted?: boolean;
  /** Set while it waits for leave. If it stands at a gate too, this holds the answer that was given there. */
  awaitsLeave?: { answer?: Answer };
  /** The index of the stage or step that is next, or that it halted at. */
  position: number;
  flow: Flow;
  results: [id: string, result: StepResult][];
  steps: StepReport[];
}

/** What the person said at the gate that a run halted at. */
export type Answer = { approvedBy: string } | { response: unknown };

/** Does one stage or step of a run, and adds how it went to the run's report. */
export async function reported<T>(
  run: Run,
  id: string,
  work: () => Promise<T>,
  isFailure?: (result: T) => unknown,
): Promise<T> {
  const startedAt = performance.now();
  let status: StepReport["status"] = "failed";
  try {
    const result = await work();
    if (!isFailure?.(result)) status = "ok";
    return result;
  } finally {
    run.steps.push({ id, status, durationMs: Math.round((performance.now() - startedAt) * 10) / 10 });
  }
}
