import type { Caller } from "../../core/caller.ts";
import type { JsonSchema } from "../../core/json-schema.ts";
import { DEFAULT_INSTANCE } from "../../core/scope.ts";
import { type Fields, isRecord, listOf } from "../../core/values.ts";
import { type Tool, type ToolResult, textResult } from "../../tools/tool.ts";
import type { PluginLink } from "../link.ts";
import type {
  AnyAgentTool,
  CallContext,
  HandlerTool,
  IdFirstTool,
  OpenClawPluginToolFactory,
  OpenClawPluginToolOptions,
  ParamsFirstTool,
} from "./api-types.ts";
import { callContext, factoryContext } from "./contexts.ts";
import { demand } from "./misuse.ts";

/** For whom each plugin's tool factory is running at this moment. */
export const factoryCallers = new WeakMap<PluginLink, Caller>();

function runFactory(link: PluginLink, factory: OpenClawPluginToolFactory, caller: Caller): ReturnType<typeof factory> {
  factoryCallers.set(link, caller);
  try {
    return factory(factoryContext(link, caller));
  } finally {
    factoryCallers.delete(link);
  }
}

export function addTool(
  link: PluginLink,
  given: AnyAgentTool | OpenClawPluginToolFactory,
  { name, names, optional }: OpenClawPluginToolOptions = {},
  contextFor: (link: PluginLink, caller: Caller) => CallContext = callContext,
): void {
  const nameOf = (bare: string): string => (link.instance === DEFAULT_INSTANCE ? bare : `${link.instance}__${bare}`);
  const adapt = (tool: AnyAgentTool): Tool => {
    demand(typeof tool?.name === "string" && tool.name.trim(), "api.registerTool needs a tool with a name");
    const run = runnerOf(tool, (caller) => contextFor(link, caller));
    return {
      name: nameOf(tool.name.trim()),
      description: tool.description || tool.name,
      parameters: parametersOf(tool),
      ownerOnly: tool.ownerOnly,
      timeoutMs: tool.timeoutMs,
      prepare: tool.prepareArguments?.bind(tool),
      run: async (params, call) => withPlainDetails(link, tool.name, resultOf(await run(params, call))),
    };
  };

  if (typeof given === "function") {
    const tools = async (caller: Caller): Promise<Tool[]> => listOf(await runFactory(link, given, caller)).map(adapt);
    link.add("tool", { names: [...new Set([...listOf(names), ...listOf(name)])].map(nameOf), optional, tools });
  } else {
    const tool = adapt(given);
    link.add("tool", { names: [tool.name], optional, tools: [tool] });
  }
}

type Runner = (...args: Parameters<Tool["run"]>) => unknown;

function runnerOf(tool: AnyAgentTool, contextFor: (caller: Caller) => CallContext): Runner {
  const { execute, handler } = tool as Partial<ParamsFirstTool & HandlerTool>;
  const run = execute ?? handler;
  demand(typeof run === "function", `The tool "${tool.name}" needs an execute function`);
  if (!execute || takesParamsFirst(execute, tool)) {
    return (params, { id, signal, caller }) =>
      run.call(tool, params, { ...contextFor(caller), toolCallId: id, signal });
  }
  if (takesOnlyTwo(execute)) return (params, { id }) => Reflect.apply(execute, tool, [id, params]);
  return (params, { id, signal, onUpdate }) => (tool as IdFirstTool).execute(id, params, signal, onUpdate);
}

/** Plugins write both `execute(id, params)` and `execute(params, context)`, and only the source tells them apart. */
function takesParamsFirst(execute: unknown, { required }: AnyAgentTool): boolean {
  const source = String(execute)
    .slice(0, 500)
    .replaceAll(/\/\*.*?\*\/|\/\/.*?$/gms, "");
  const [, bare, listed] = /^(?:async\s+)?([\w$]+)\s*=>|\(\s*(\{|[\w$]*)/.exec(source) ?? [];
  const first = bare ?? listed ?? "";
  if (/^(\{|_*(params|args|input))$/.test(first)) return true;
  return !/id$/i.test(first) && Array.isArray(required);
}

/** Such a function cannot see its third argument, the signal, which is a twentieth of a call's cost to make. */
function takesOnlyTwo(execute: unknown): boolean {
  const source = String(execute);
  return /^[\w$ ]*\([\w$]+, ?[\w$]+\)/.test(source) && !/\b(arguments|eval)\b/.test(source);
}

/** A plain copy, since schemas made with TypeBox carry symbols. Some providers insist on `properties`. */
function parametersOf({ parameters = {}, required }: AnyAgentTool): JsonSchema {
  const schema: JsonSchema = { type: "object", properties: {}, ...JSON.parse(JSON.stringify(parameters)) };
  if (Array.isArray(required)) schema.required = [...new Set([...listOf(schema.required), ...required])];
  return schema;
}

function resultOf(value: unknown): ToolResult {
  if (isRecord(value) && Array.isArray(value.content)) return value as Fields & ToolResult;
  if (value === undefined || typeof value === "string") return textResult(value ?? "");
  const result = textResult(JSON.stringify(value), value);
  return isRecord(value) && value.error ? { ...result, isError: true } : result;
}

/** The tool has done its work by now, so details that cannot be stored or sent must not fail the call. */
function withPlainDetails(link: PluginLink, name: string, result: ToolResult): ToolResult {
  try {
    JSON.stringify(result.details);
    return result;
  } catch {
    link.warn(`The tool "${name}" gave details that cannot be written as JSON, so they were left out.`);
    return { ...result, details: undefined };
  }
}
