import { childrenOf, conditionOf, type Step, scriptOf } from "../language/file-schema.ts";
import { joinWords } from "../language/words.ts";
import { loadWorkflow } from "../language/workflow-file.ts";
import { parsePipeline } from "../stages/pipeline.ts";
import type { Run } from "./run.ts";

export interface PlannedStep {
  id: string;
  does: string;
  /** Whether the run halts before it. */
  halts: boolean;
  when?: string;
}

/** What a step runs, as its file says it. Nothing, for a step that is only a gate. */
export function describeStep(step: Step): string {
  const inner = childrenOf(step).map(describeStep).join("; ");
  if (step.for_each) return `for each of ${step.for_each}: ${inner}`;
  if (step.parallel) return `at once: ${inner}`;
  return (step.workflow ? `workflow ${step.workflow}` : (scriptOf(step) ?? step.pipeline ?? "")).trim();
}

/** What a run would do, without doing any of it. */
export function planOf(source: Run["source"]): PlannedStep[] {
  if ("pipeline" in source) {
    return parsePipeline(source.pipeline).map(({ name, words, command }) => ({
      id: name,
      does: joinWords(words),
      halts: "halt" in command,
    }));
  }
  return loadWorkflow(source.file, source.sources).steps.map((step) => ({
    id: step.id,
    does: describeStep(step) || (step.approval?.prompt ?? step.input?.prompt ?? ""),
    halts: Boolean(step.approval || step.input),
    when: conditionOf(step),
  }));
}
