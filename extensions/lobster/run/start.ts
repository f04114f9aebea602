import { realpathSync, statSync } from "node:fs";
import path from "node:path";
import { type Caller, type Fields, Problem, randomId, resolveUserPath } from "openclaw/plugin-sdk/plugin-kit";
import { refuseUnknownArguments, resolveArguments } from "../language/arguments.ts";
import { requireJsonObject } from "../language/json.ts";
import { isWorkflowPath, loadWorkflow, type Sources } from "../language/workflow-file.ts";
import { parsePipeline } from "../stages/pipeline.ts";
import type { Limits, Run } from "./run.ts";

export interface RunRequest extends Limits {
  /** A pipeline, or the path of a workflow file. */
  pipeline: string;
  argsJson?: string;
  cwd?: string;
}

/** Reads and checks all that a run needs, and runs none of it. Relative paths start at `home`. */
export function prepareRun(request: RunRequest, caller: Caller, home: string): Run {
  const { timeoutMs, maxStdoutBytes, argsJson } = request;
  const isOperator = caller.origin === "operator";
  const cwd = workingFolder(request.cwd || ".", home, isOperator);
  const given = argsJson?.trim() ? requireJsonObject(argsJson, "argsJson") : {};
  return {
    ...readSource(request.pipeline.trim(), cwd, given, isOperator),
    id: randomId().replaceAll("-", "").slice(0, 12),
    cwd,
    caller,
    timeoutMs,
    maxStdoutBytes,
    startedAt: Date.now(),
    position: 0,
    flow: { items: [], text: "" },
    results: [],
    steps: [],
  };
}

function readSource(
  pipeline: string,
  cwd: string,
  given: Fields,
  isOperator: boolean,
): Pick<Run, "name" | "source" | "args"> {
  const file = resolveUserPath(pipeline, cwd);
  if (!isWorkflowPath(pipeline, file)) {
    const name = parsePipeline(pipeline)
      .map((stage) => stage.name)
      .join(" | ");
    return { name, source: { pipeline }, args: given };
  }
  const sources: Sources = {};
  const workflow = loadWorkflow(file, sources);
  refuseUnknownArguments(workflow, given, isOperator);
  return {
    name: workflow.name ?? path.basename(file),
    source: { file, sources },
    args: resolveArguments(workflow, given),
  };
}

function workingFolder(given: string, home: string, isOperator: boolean): string {
  const folder = resolveUserPath(given, home);
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Problem("BAD_INPUT", `There is no folder ${folder} to run in.`);
  }
  if (isOperator || path.relative(realpathSync(home), realpathSync(folder)).split(path.sep)[0] !== "..") return folder;
  throw new Problem("REFUSED", `cwd must lie inside the workspace, ${home}.`);
}
