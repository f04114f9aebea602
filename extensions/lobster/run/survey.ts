import { listOf } from "openclaw/plugin-sdk/plugin-kit";
import { scriptOf } from "../language/file-schema.ts";
import { joinWords } from "../language/words.ts";
import { everyStepOf, loadWorkflow, workflowsIn } from "../language/workflow-file.ts";
import type { Program } from "../stages/command.ts";
import { parsePipeline } from "../stages/pipeline.ts";
import type { Run } from "./run.ts";

interface Survey {
  programs: Program[];
  /** The `cwd` of each file and step that has one. */
  folders: string[];
  /** Each `PATH` that a file or step sets. */
  searchPaths: string[];
  /** Whether variables or a folder could make a listed name mean another program. */
  isSteered: boolean;
}

export const textOf = (program: Program): string => (typeof program === "string" ? program : joinWords(program));

const programsOf = (pipeline: string): Program[] =>
  parsePipeline(pipeline).flatMap((stage) => stage.command.programs?.(stage) ?? []);

/** All that a run may start, whichever way its conditions fall. */
export function surveyOf(source: Run["source"]): Survey {
  if ("pipeline" in source)
    return { programs: programsOf(source.pipeline), folders: [], searchPaths: [], isSteered: false };
  const workflows = workflowsIn(loadWorkflow(source.file, source.sources));
  const steps = workflows.flatMap(everyStepOf);
  const parts = [...workflows, ...steps];
  return {
    programs: steps.flatMap((step) => (step.pipeline ? programsOf(step.pipeline) : listOf(scriptOf(step)))),
    folders: parts.flatMap(({ cwd }) => listOf(cwd)),
    searchPaths: parts.flatMap(({ env }) => listOf(env?.PATH)),
    isSteered: parts.some(({ env, cwd }) => env || cwd),
  };
}
