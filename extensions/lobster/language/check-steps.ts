import { messageOf } from "openclaw/plugin-sdk/plugin-kit";
import { parsePipeline } from "../stages/pipeline.ts";
import { parseCondition } from "./condition.ts";
import { childrenOf, conditionOf, loopNamesOf, type Step } from "./file-schema.ts";
import { hasReference, soleStepOf } from "./references.ts";

export type Path = (string | number)[];
export type Fail = (path: Path, what: string) => never;

const ACTIONS = ["run", "command", "pipeline", "workflow", "parallel", "for_each", "input"] as const;

/** Keys that mean something only beside another. */
const COMPANIONS = {
  workflow_args: "workflow",
  steps: "for_each",
  for_each: "steps",
  item_var: "for_each",
  index_var: "for_each",
  batch_size: "for_each",
  pause_ms: "for_each",
} as const;

/** Finds what the file's shape does not show. `earlier` holds the ids that a step may read, and gains these steps'. */
export function checkSteps(steps: Step[], path: Path, earlier: Set<string>, fail: Fail): void {
  const own = new Set<string>();
  for (const [index, step] of steps.entries()) {
    const at = [...path, index];
    checkStep(step, earlier, (keys, what) => fail([...at, ...keys], what));
    const branches = step.parallel ? childrenOf(step) : [];
    for (const { id } of [step, ...branches]) {
      if (own.has(id)) fail([...at, "id"], `The id "${id}" is used twice.`);
      own.add(id);
      earlier.add(id);
    }
  }
}

function checkStep(step: Step, earlier: Set<string>, fail: Fail): void {
  const actions = ACTIONS.filter((key) => step[key] !== undefined);
  if (actions.length > 1) fail([actions[1] as string], `It has both "${actions[0]}" and "${actions[1]}". Keep one.`);
  if (actions.length === 0 && !step.approval) fail([], 'It does nothing. Give it "run", "pipeline" or "approval".');
  if (step.input && step.approval) fail(["approval"], 'It has both "input" and "approval". Make them two steps.');
  if (step.when && step.condition) fail(["condition"], 'It has both "when" and "condition". Join them with &&.');
  for (const [key, companion] of Object.entries(COMPANIONS)) {
    if (key in step && !(companion in step)) fail([key], `"${key}" needs "${companion}" beside it.`);
  }
  if (step.stdin !== undefined && !step.approval && (step.workflow || step.parallel || step.for_each)) {
    fail(["stdin"], `A "${actions[0]}" step reads no "stdin".`);
  }
  if (step.workflow && hasReference(step.workflow)) {
    fail(["workflow"], '"workflow" must be a fixed path, because every file is read before anything runs.');
  }

  const parsed = <T>(key: string, parse: () => T): T => {
    try {
      return parse();
    } catch (error) {
      return fail([key], messageOf(error));
    }
  };
  const requireEarlier = (key: string, id?: string): void => {
    if (id && !earlier.has(id)) fail([key], `"${key}" reads $${id}, and no earlier step has that id.`);
  };
  requireEarlier("stdin", soleStepOf(step.stdin)?.id);
  requireEarlier("for_each", soleStepOf(step.for_each)?.id);
  const [condition, conditionKey] = [conditionOf(step), step.when ? "when" : "condition"];
  if (condition !== undefined) {
    for (const id of parsed(conditionKey, () => parseCondition(condition)).steps) requireEarlier(conditionKey, id);
  }
  const { pipeline } = step;
  const gate = pipeline && parsed("pipeline", () => parsePipeline(pipeline)).find(({ command }) => "halt" in command);
  if (gate) fail(["pipeline"], `"${gate.name}" cannot halt inside a step. Use a step with "approval" or "input".`);

  for (const [index, branch] of (step.parallel?.branches ?? []).entries()) {
    checkStep(branch, earlier, (keys, what) => fail(["parallel", "branches", index, ...keys], what));
  }
  if (step.steps) {
    const names = [...loopNamesOf(step), ...step.steps.map(({ id }) => id)];
    if (new Set(names).size < names.length) fail(["steps"], "Its variables and inner steps need different names.");
    // They are known only inside the loop. A copy of `earlier` for each loop would cost the square of the steps.
    const added = names.filter((name) => !earlier.has(name));
    for (const name of loopNamesOf(step)) earlier.add(name);
    checkSteps(step.steps, ["steps"], earlier, fail);
    for (const name of added) earlier.delete(name);
  }
}
