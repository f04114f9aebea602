import { statSync } from "node:fs";
import path from "node:path";
import { describeIssue, messageOf, Problem, valueAt } from "openclaw/plugin-sdk/plugin-kit";
import * as v from "valibot";
import { type Document, isNode, LineCounter } from "yaml";
import { checkSteps, type Fail, type Path } from "./check-steps.ts";
import { childrenOf, type Definition, fileSchema, type Step } from "./file-schema.ts";
import { readText } from "./text-file.ts";
import { readYaml } from "./yaml-text.ts";

const MOST_FILES = 100;

export interface Workflow extends Definition {
  file: string;
  text: string;
  /** What each `workflow` step runs, by the step's id. */
  called: Map<string, Workflow>;
}

/** The text of a workflow and of all that it calls, by path. A run keeps these, so later edits do not reach it. */
export type Sources = Record<string, string>;

/** Whether a `pipeline` parameter names a file. `cat notes.json` also ends like one, but there is no such file. */
export function isWorkflowPath(pipeline: string, resolved: string): boolean {
  if (!/\.(lobster|ya?ml|json)$/i.test(pipeline) || /[|\n]/.test(pipeline)) return false;
  return !/\s/.test(pipeline) || statSync(resolved, { throwIfNoEntry: false }) !== undefined;
}

/** Reads and checks a workflow and those that it calls. What is not in `sources` is read from disk and added. */
export function loadWorkflow(file: string, sources: Sources): Workflow {
  const loaded = new Map<string, Workflow>();

  function load(current: string, callers: string[]): Workflow {
    sources[current] ??= readText(current);
    const { definition, fail } = parseDefinition(current, sources[current]);
    const workflow: Workflow = { ...definition, file: current, text: sources[current], called: new Map() };
    loaded.set(current, workflow);
    for (const [index, step] of definition.steps.entries()) {
      if (callers.length > 0 && (step.approval || step.input)) {
        fail(["steps", index], `A workflow that another calls cannot halt. Move this gate to ${callers[0]}.`);
      }
      if (!step.workflow) continue;
      const [target, chain] = [path.resolve(path.dirname(current), step.workflow), [...callers, current]];
      const at = ["steps", index, "workflow"];
      if (chain.includes(target)) fail(at, `It calls ${target}, which is already running.`);
      if (loaded.size >= MOST_FILES) fail(at, `A run may use ${MOST_FILES} workflow files at most.`);
      try {
        workflow.called.set(step.id, loaded.get(target) ?? load(target, chain));
      } catch (error) {
        fail(at, messageOf(error));
      }
    }
    return workflow;
  }
  return load(file, []);
}

/** The workflow and, once each, all that it calls. */
export function workflowsIn(root: Workflow): Workflow[] {
  const found = new Set([root]);
  for (const workflow of found) for (const called of workflow.called.values()) found.add(called);
  return [...found];
}

export const everyStepOf = ({ steps }: Workflow): Step[] => steps.flatMap((step) => [step, ...childrenOf(step)]);

function parseDefinition(file: string, text: string): { definition: Definition; fail: Fail } {
  const lineCounter = new LineCounter();
  const problem = (offset: number, what: string, step?: string): Problem => {
    const where = `${file}, line ${lineCounter.linePos(offset).line}${step ? `, step "${step}"` : ""}`;
    return new Problem("BAD_INPUT", `${where}: ${what}`);
  };
  const { document, data } = readYaml(text, lineCounter, (offset, what) => {
    throw problem(offset, what);
  });
  const fail: Fail = (at, what) => {
    throw problem(offsetOf(document, at), what, stepIdAt(data, at));
  };
  const result = v.safeParse(fileSchema, data ?? {}, { abortEarly: true });
  if (!result.success) {
    const at = (result.issues[0].path ?? []).map(({ key }) => key as string | number);
    const field = at.slice(at.findLastIndex((key) => typeof key === "number") + 1).join(".");
    return fail(at, `${field ? `"${field}"` : "It"} ${describeIssue(result.issues[0])}.`);
  }
  checkSteps(result.output.steps, ["steps"], new Set(), fail);
  return { definition: result.output, fail };
}

/** Where the value at `at` starts, or else the nearest thing around it. */
function offsetOf(document: Document, at: Path): number {
  const node = document.getIn(at, true);
  if (isNode(node) && node.range) return node.range[0];
  return at.length > 0 ? offsetOf(document, at.slice(0, -1)) : 0;
}

function stepIdAt(data: unknown, at: Path): string | undefined {
  const id = valueAt(data, [...at.slice(0, at.findLastIndex((key) => typeof key === "number") + 1), "id"]);
  return typeof id === "string" && at.length > 1 ? id : undefined;
}
