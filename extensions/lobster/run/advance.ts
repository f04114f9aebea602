import type { Step } from "../language/file-schema.ts";
import { fill, inputFrom } from "../language/references.ts";
import { joinWords } from "../language/words.ts";
import { loadWorkflow, type Workflow } from "../language/workflow-file.ts";
import { Args, type Question, type Stage } from "../stages/command.ts";
import { PREVIEW_LENGTH } from "../stages/gates.ts";
import { parsePipeline } from "../stages/pipeline.ts";
import type { Context } from "./context.ts";
import { describeStep } from "./plan.ts";
import { type Answer, type Run, reported } from "./run.ts";
import { located, runStage } from "./stages.ts";
import { beginPass, isWanted, lastResultOf, outputOf, type Pass, resultOf, runStep, skipsRest } from "./steps.ts";

/** `next` tells a person what a yes would run. */
export type Halt = { question: Question; next: string };

/** Takes a run to its end or to its next gate. `answer` opens the gate at which it stands. */
export function advance(run: Run, context: Context, answer?: Answer): Promise<{ output: unknown[] } | Halt> {
  const { source } = run;
  return "file" in source
    ? advanceWorkflow(loadWorkflow(source.file, source.sources), run, context, answer)
    : advancePipeline(parsePipeline(source.pipeline), run, context, answer);
}

async function advancePipeline(
  stages: Stage[],
  run: Run,
  context: Context,
  answer?: Answer,
): Promise<{ output: unknown[] } | Halt> {
  const answeredAt = answer && run.position;
  for (const stage of stages.slice(run.position)) {
    if ("halt" in stage.command && run.position !== answeredAt) {
      const rest = stages.slice(run.position + 1).map(({ words }) => joinWords(words));
      return { question: stage.command.halt(run.flow.items, new Args(stage, context.values)), next: rest.join(" | ") };
    }
    if (answer && "response" in answer && run.position === answeredAt) run.flow = { items: [answer.response] };
    run.flow = await reported(run, stage.name, () => runStage(stage, run.flow, context)).catch((error: unknown) => {
      throw located(`Stage ${run.position + 1} (${stage.name})`, error, context);
    });
    run.position++;
  }
  const { items, text } = run.flow;
  return { output: text === undefined ? items : outputOf(resultOf(text)) };
}

async function advanceWorkflow(
  workflow: Workflow,
  run: Run,
  context: Context,
  answer?: Answer,
): Promise<{ output: unknown[] } | Halt> {
  const pass = beginPass(workflow, run.args, new Map(run.results), context);
  const answeredAt = answer && run.position;
  for (const step of workflow.steps.slice(run.position)) {
    const given = run.position === answeredAt ? answer : undefined;
    if (!isWanted(step, pass)) {
      pass.results.set(step.id, { skipped: true });
      run.steps.push({ id: step.id, status: "skipped", durationMs: 0 });
    } else if (given && "response" in given) {
      pass.results.set(step.id, { subject: subjectOf(step, pass), ...given });
      run.steps.push({ id: step.id, status: "ok", durationMs: 0 });
    } else if (!given && (step.approval || step.input)) {
      run.results = [...pass.results];
      return { question: questionAt(step, pass), next: describeStep(step) };
    } else {
      const result = await reported(
        run,
        step.id,
        () => runStep(step, pass),
        ({ error }) => error,
      );
      if (given) pass.results.set(step.id, { ...result, approved: true, ...given });
      if (skipsRest(step, result)) break;
    }
    run.position++;
  }
  return { output: outputOf(lastResultOf(workflow.steps, pass)) };
}

/** What an `input` step asks about: its `stdin`, or else what the step before it gave. */
function subjectOf({ stdin }: Step, pass: Pass): unknown {
  if (stdin !== undefined) return inputFrom(stdin, pass.context.values);
  const { json, response, stdout } = lastResultOf(pass.workflow.steps, pass) ?? {};
  return json ?? response ?? stdout ?? null;
}

function questionAt(step: Step, pass: Pass): Question {
  const { values, caller } = pass.context;
  const { id, input, approval = {} } = step;
  if (input)
    return { type: "input_request", ...input, prompt: fill(input.prompt, values), subject: subjectOf(step, pass) };

  const shown = resultOf(inputFrom(step.stdin, values));
  const filled = (text?: string): string | undefined => text && fill(text, values);
  const { conversation } = caller;
  const starter =
    conversation?.senderId && conversation.channel !== "webchat"
      ? `${conversation.channel}:${conversation.senderId}`
      : "operator";
  const needsAnother = approval.require_different_approver ?? approval.requireDifferentApprover;
  return {
    type: "approval_request",
    prompt: filled(approval.prompt) ?? `Approve ${id}?`,
    items: approval.items ?? outputOf(shown),
    preview: filled(approval.preview) ?? shown.stdout?.trim().slice(0, PREVIEW_LENGTH),
    approvers: {
      only: approval.required_approver ?? approval.requiredApprover,
      not: needsAnother ? (approval.initiated_by ?? approval.initiatedBy ?? starter) : undefined,
    },
  };
}
