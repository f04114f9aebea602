import { isNestedTooDeeply, isProblem, MOST_LEVELS, messageOf, Problem } from "openclaw/plugin-sdk/plugin-kit";
import { asText } from "../language/references.ts";
import { Args, type Flow, type Stage } from "../stages/command.ts";
import { type Context, tooMuchOutput } from "./context.ts";

/** Reshaping may well make data larger than a program printed it, but not without end. */
const MOST_GROWTH = 16;

/** Without the quotes and escapes around text, which a program that printed just under the limit did not choose. */
export const sizeOf = (items: unknown[]): number =>
  items.reduce((sum: number, item) => sum + Buffer.byteLength(asText(item)), 0);

/** Runs any stage but a gate, which only the top level of a run can halt at. */
export async function runStage(stage: Stage, input: Flow, context: Context): Promise<Flow> {
  context.signal.throwIfAborted();
  const { command } = stage;
  if ("halt" in command) return input;
  const args = new Args(stage, context.values);
  const output =
    "transform" in command ? command.transform(input.items, args) : await command.run(input, args, context);
  const flow = Array.isArray(output) ? { items: output } : output;
  if (isNestedTooDeeply(flow.items)) {
    throw new Problem("BAD_INPUT", `Its data is nested more than ${MOST_LEVELS} levels deep.`);
  }
  const mostBytes = context.maxStdoutBytes * MOST_GROWTH;
  if (sizeOf(flow.items) > mostBytes) throw tooMuchOutput("Its data", mostBytes);
  return flow;
}

/** Says where an error happened, and keeps its code. A call that was cut short is blamed on what cut it. */
export function located(place: string, error: unknown, { signal }: Context): Problem {
  const cause: unknown = signal.aborted && isProblem(error, "CANCELLED") ? signal.reason : error;
  return new Problem(isProblem(cause) ? cause.code : "UPSTREAM_FAILED", `${place}: ${messageOf(cause)}`, { cause });
}
