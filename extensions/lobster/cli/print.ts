import { formatDuration } from "openclaw/plugin-sdk/plugin-kit";
import type { Envelope } from "../run/envelope.ts";
import type { PlannedStep } from "../run/plan.ts";
import type { StepReport } from "../run/run.ts";
import { table } from "../stages/data.ts";

export interface OutputOptions {
  json?: boolean;
}

/** Results go to standard output, so that they can be piped, and everything about them to standard error. */
export const print = (text: string): void => void process.stdout.write(`${text}\n`);
export const note = (text: string): void => void process.stderr.write(`${text}\n`);
export const printJson = (value: unknown): void => print(JSON.stringify(value, null, 2));

export const tableOf = (rows: object[]): string =>
  table(rows)
    .text.replace(/(?<! ) +$/gm, "")
    .trimEnd();

export function stepsTable(steps: StepReport[]): string {
  return tableOf(
    steps.map(({ id, status, durationMs }) => ({ STEP: id, STATUS: status, TIME: formatDuration(durationMs) })),
  );
}

export function planTable(plan: PlannedStep[]): string {
  return tableOf(
    plan.map(({ id, does, halts, when }) => ({
      STEP: id,
      DOES: does,
      NOTES: [halts && "waits for a person first", when && `only if ${when}`].filter(Boolean).join(", "),
    })),
  );
}

export function printOutcome(envelope: Envelope): void {
  if (!envelope.ok) {
    note(envelope.error.message);
    return;
  }
  const { status, output, requiresApproval: approval, requiresInput: input } = envelope;
  const resume = `pulseclaw workflows resume ${(approval ?? input)?.resumeToken}`;
  if (approval) note(`Waiting: ${approval.prompt}\nAnswer with \`${resume} --approve\`, or --cancel.`);
  else if (input) note(`Waiting: ${input.prompt}\nAnswer with \`${resume} --response-json JSON\`, or --cancel.`);
  else if (status === "cancelled") note("Cancelled.");
  else if (output.length === 1 && typeof output[0] === "string") print(output[0].replace(/\n$/, ""));
  else printJson(output);
}
