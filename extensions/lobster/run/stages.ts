import { isProblem, messageOf, Problem } from "openclaw/plugin-sdk/plugin-kit";
import { Args, type Flow, type Stage } from "../stages/command.ts";
import type { Context } from "./context.ts";

/** Runs any stage but a gate, which only the top level of a run can halt at. */
export async function runStage(stage: Stage, input: Flow, context: Context): Promise<Flow> {
  context.signal.throwIfAborted();
  const { command } = stage;
  if ("halt" in command) return input;
  const args = new Args(stage, context.values);
  const output =
    "transform" in command ? command.transform(input.items, args) : await command.run(input, args, context);
  return Array.isArray(output) ? { items: output } : output;
}

/** Says where an error happened, and keeps its code. A call that was cut short is blamed on what cut it. */
export function located(place: string, error: unknown, { signal }: Context): Problem {
  const cause: unknown = signal.aborted && isProblem(error, "CANCELLED") ? signal.reason : error;
  return new Problem(isProblem(cause) ? cause.code : "UPSTREAM_FAILED", `${place}: ${messageOf(cause)}`, { cause });
}
