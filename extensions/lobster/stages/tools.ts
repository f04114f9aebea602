import { invokeTool } from "openclaw/plugin-sdk/host-calls";
import {
  type Fields,
  isProblem,
  listOf,
  Problem,
  type ToolResult,
  textOf,
  valueAt,
} from "openclaw/plugin-sdk/plugin-kit";
import { collapse } from "../language/json.ts";
import { asText } from "../language/references.ts";
import type { Context } from "../run/context.ts";
import { ANY_NUMBER, type Args, type Command } from "./command.ts";

/** Calls a tool under the policy of whoever started the run, but never as that person. A failed call is an error. */
export async function callTool(
  name: string,
  action: string | undefined,
  params: Fields,
  { caller, signal }: Context,
): Promise<ToolResult> {
  const result = await invokeTool(name, params, { caller, origin: "workflow", action, signal });
  if (!result.isError) return result;
  throw new Problem("UPSTREAM_FAILED", `The tool "${name}" failed: ${textOf(result)}`);
}

const invoke: Command = {
  flags: ["each", "dry-run"],
  options: ["tool", "action", "args-json", "item-key"],
  required: ["tool"],
  async run({ items }, args, context) {
    const [tool = "", action, params = {}] = [args.text("tool"), args.text("action"), args.object("args-json")];
    const itemKey = args.text("item-key") ?? "item";
    const results: unknown[] = [];
    for (const call of args.flag("each") ? items.map((item) => ({ ...params, [itemKey]: item })) : [params]) {
      if (args.flag("dry-run")) results.push({ dryRun: true, tool, action, args: call });
      else results.push(await callTool(tool, action, call, context));
    }
    return results;
  },
};

export const MODEL_OPTIONS = ["model", "temperature", "max-output-tokens"];

/** One JSON answer from the `llm-task` tool, with the stage's `MODEL_OPTIONS`. */
export async function askModel(task: Fields, args: Args, context: Context): Promise<{ data: unknown; model: unknown }> {
  const settings = {
    model: args.text("model"),
    temperature: args.number("temperature"),
    maxTokens: args.number("max-output-tokens"),
  };
  const given = Object.entries({ ...task, ...settings }).filter(([, value]) => value !== undefined);
  const { details } = await callTool("llm-task", undefined, Object.fromEntries(given), context).catch(
    (cause: unknown) => {
      if (!isProblem(cause, "NOT_FOUND")) throw cause;
      const fix = 'Set plugins.entries.llm-task.enabled to true, and add "llm-task" to tools.alsoAllow.';
      throw new Problem("NOT_CONFIGURED", cause.message, { fix, cause });
    },
  );
  return { data: valueAt(details, ["json"]), model: valueAt(details, ["model"]) };
}

const llm: Command = {
  // Lobster's switches for going past its cache of answers. There is none here, so both always hold.
  flags: ["refresh", "disable-cache"],
  options: [...MODEL_OPTIONS, "prompt", "provider", "output-schema", "artifacts-json"],
  choices: { provider: ["openclaw"] },
  operands: [0, ANY_NUMBER],
  async run({ items }, args, context) {
    const prompt = args.text("prompt") ?? args.operands.join(" ");
    const artifacts = [...items, ...listOf(args.json("artifacts-json"))];
    const input = artifacts.length > 0 ? collapse(artifacts) : undefined;
    const { data, model } = await askModel({ prompt, input, schema: args.object("output-schema") }, args, context);
    const output = { format: "json", text: asText(data), data };
    return [{ kind: args.stage.name, prompt, model, status: "completed", output, source: "openclaw", cached: false }];
  },
};

export const TOOL_COMMANDS: Record<string, Command> = {
  "openclaw.invoke": invoke,
  "clawd.invoke": invoke,
  "llm.invoke": llm,
  "llm_task.invoke": llm,
};
