import path from "node:path";
import { setImmediate } from "node:timers/promises";
import { type Fields, isProblem, messageOf, Problem } from "openclaw/plugin-sdk/plugin-kit";
import { resolveArguments } from "../language/arguments.ts";
import { parseCondition } from "../language/condition.ts";
import { childrenOf, conditionOf, loopNamesOf, type Step, scriptOf } from "../language/file-schema.ts";
import { collapse, itemsOf, parseJson } from "../language/json.ts";
import { asText, fill, inputFrom, type StepResult, variableOf } from "../language/references.ts";
import type { Workflow } from "../language/workflow-file.ts";
import type { Flow } from "../stages/command.ts";
import { parsePipeline } from "../stages/pipeline.ts";
import { type Context, pause, within } from "./context.ts";
import { runScript } from "./programs.ts";
import { located, runStage } from "./stages.ts";

/** One pass through a list of steps: a file's, or one round of a loop. */
export interface Pass {
  workflow: Workflow;
  /** The same map as in the context's `values`. */
  results: Map<string, StepResult>;
  context: Context;
}

export function beginPass(workflow: Workflow, args: Fields, results: Pass["results"], outer: Context): Pass {
  const variables = Object.entries(args).map(([name, value]) => [variableOf(name), asText(value)]);
  const env = { ...outer.env, ...Object.fromEntries(variables), LOBSTER_ARGS_JSON: JSON.stringify(args) };
  return { workflow, results, context: { ...outer, env, values: { args, results } } };
}

export function isWanted(step: Step, { context }: Pass): boolean {
  const condition = conditionOf(step);
  return condition === undefined || parseCondition(condition).holds(context.values);
}

/** A value as the result of a step. Text that is JSON can be read both ways. */
export function resultOf(value: unknown): StepResult {
  if (value === undefined || value === null) return {};
  return typeof value === "string" ? { stdout: value, json: parseJson(value) } : dataResult(value);
}

const dataResult = (json: unknown): StepResult => ({ json, stdout: asText(json) });

export function outputOf({ json, response, stdout }: StepResult = {}): unknown[] {
  const value = [json, response, stdout || undefined].find((candidate) => candidate !== undefined);
  return value === undefined ? [] : itemsOf(value);
}

/** The result of the last of these steps that ran to its end. */
export function lastResultOf(steps: Step[], { results }: Pass): StepResult | undefined {
  return steps.map(({ id }) => results.get(id)).findLast((result) => result && !result.skipped && !result.error);
}

/** Runs a step with its retries and keeps its result. It rejects unless `on_error` lets the run go on. */
export async function runStep(step: Step, pass: Pass): Promise<StepResult> {
  const { signal } = pass.context;
  const retry = step.retry;
  for (let attempt = 1; ; attempt++) {
    let result: StepResult;
    try {
      // Steps that start no program would otherwise keep the deadline, and the whole gateway, from its turn.
      await setImmediate();
      signal.throwIfAborted();
      result = await within(step.timeout_ms, "timeout_ms", pass.context, (context) => act(step, { ...pass, context }));
    } catch (error) {
      const endsRun = signal.aborted || isProblem(error, "LIMIT_EXCEEDED");
      if (!endsRun && retry && attempt < retry.max) {
        const grown = Math.min(retry.delay_ms * 2 ** (attempt - 1), retry.max_delay_ms);
        const delayMs = retry.backoff === "exponential" ? grown : retry.delay_ms;
        await pause(retry.jitter ? delayMs * (0.9 + Math.random() / 5) : delayMs, pass.context);
        continue;
      }
      if (endsRun || (step.on_error ?? "stop") === "stop") throw located(`Step "${step.id}"`, error, pass.context);
      result = { error: true, errorMessage: messageOf(error) };
    }
    pass.results.set(step.id, result);
    return result;
  }
}

export const skipsRest = (step: Step, { error }: StepResult): boolean =>
  Boolean(error) && step.on_error === "skip_rest";

async function runSteps(steps: Step[], pass: Pass): Promise<void> {
  for (const step of steps) {
    if (!isWanted(step, pass)) pass.results.set(step.id, { skipped: true });
    else if (skipsRest(step, await runStep(step, pass))) return;
  }
}

/** The folder and variables of a step, over those of its file. */
function placed(step: Step, { workflow, context }: Pass): Context {
  const cwd = path.resolve(context.cwd, fill(step.cwd ?? workflow.cwd ?? ".", context.values));
  const args = { ...context.values.args };
  for (const [name, value] of Object.entries(context.values.args)) args[variableOf(name)] = value;
  const given = Object.entries({ ...workflow.env, ...step.env }).map(([name, text]) => {
    const braced = text.replace(/\$(LOBSTER_ARG_\w+)/g, (written, key) => (key in args ? `\${${key}}` : written));
    return [name, fill(braced, { ...context.values, args })];
  });
  return { ...context, cwd, env: { ...context.env, ...Object.fromEntries(given) } };
}

/** A step inside a loop or a parallel step, with the folder and variables of the one around it. */
const innerSteps = (outer: Step): Step[] =>
  childrenOf(outer).map((step) => ({ ...step, cwd: step.cwd ?? outer.cwd, env: { ...outer.env, ...step.env } }));

async function act(step: Step, pass: Pass): Promise<StepResult> {
  if (step.for_each) return runLoop(step, pass);
  if (step.parallel) {
    const { timeout_ms: timeoutMs } = step.parallel;
    return within(timeoutMs, "timeout_ms", pass.context, (context) => runBranches(step, { ...pass, context }));
  }
  const context = placed(step, pass);
  const called = step.workflow && pass.workflow.called.get(step.id);
  if (called) return runCalled(called, step.workflow_args ?? {}, context);
  const [script, input] = [scriptOf(step), inputFrom(step.stdin, context.values)];
  if (script !== undefined) return resultOf(await runScript(script, asText(input), context));
  return step.pipeline ? runPipeline(step.pipeline, input, context) : resultOf(input);
}

async function runPipeline(pipeline: string, input: unknown, context: Context): Promise<StepResult> {
  let flow: Flow = { items: itemsOf(input ?? []), text: asText(input) };
  for (const stage of parsePipeline(pipeline)) {
    flow = await runStage(stage, flow, context).catch((error: unknown) => {
      throw located(stage.name, error, context);
    });
  }
  const { items, text } = flow;
  if (text !== undefined || items.length === 0) return resultOf(text ?? "");
  const isText = items.every((item) => typeof item === "string");
  return { json: collapse(items), stdout: isText ? items.join("\n") : asText(collapse(items)) };
}

async function runCalled(workflow: Workflow, passed: Fields, context: Context): Promise<StepResult> {
  const given = Object.entries(passed).map(([name, value]) => [
    name,
    typeof value === "string" ? fill(value, context.values) : value,
  ]);
  const pass = beginPass(workflow, resolveArguments(workflow, Object.fromEntries(given)), new Map(), context);
  await runSteps(workflow.steps, pass);
  const output = outputOf(lastResultOf(workflow.steps, pass));
  return output.length > 0 ? dataResult(collapse(output)) : { json: [], stdout: "" };
}

async function runLoop(loop: Step, { workflow, results: outer, context }: Pass): Promise<StepResult> {
  const items = inputFrom(loop.for_each, context.values);
  if (!Array.isArray(items)) throw new Problem("UPSTREAM_FAILED", `${loop.for_each} is not a JSON array.`);
  const [[itemName, indexName], steps] = [loopNamesOf(loop), innerSteps(loop)];
  const rounds: Fields[] = [];
  for (const [index, item] of items.entries()) {
    if (loop.pause_ms && index > 0 && index % (loop.batch_size ?? 1) === 0) await pause(loop.pause_ms, context);
    const results = new Map(outer).set(itemName, dataResult(item)).set(indexName, dataResult(index));
    await runSteps(steps, { workflow, results, context: { ...context, values: { ...context.values, results } } });
    const outputs = steps.flatMap(({ id }) => {
      const { json, stdout } = results.get(id) ?? {};
      return stdout === undefined ? [] : [[id, json === undefined ? stdout : json]];
    });
    rounds.push({ [itemName]: item, [indexName]: index, ...Object.fromEntries(outputs) });
  }
  return dataResult(rounds);
}

async function runBranches(step: Step, pass: Pass): Promise<StepResult> {
  const losers = new AbortController();
  const context = { ...pass.context, signal: AbortSignal.any([pass.context.signal, losers.signal]) };
  const branches = innerSteps(step).map(async (branch): Promise<[string, StepResult]> => {
    const result = await act(branch, { ...pass, context }).catch((error: unknown) => {
      throw located(`Branch "${branch.id}"`, error, context);
    });
    return [branch.id, result];
  });
  const isRace = step.parallel?.wait === "any";
  const first = isRace ? Promise.race(branches).finally(() => losers.abort()) : undefined;
  // No branch is left running behind the next step.
  await Promise.allSettled([first, ...branches]);
  const finished = await Promise.all(first ? [first] : branches);
  for (const [id, result] of finished) pass.results.set(id, result);
  const merged = dataResult(Object.fromEntries(finished.map(([id, { json }]) => [id, json])));
  return first ? { ...merged, stdout: finished[0]?.[1].stdout ?? "" } : merged;
}
