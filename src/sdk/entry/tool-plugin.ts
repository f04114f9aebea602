import { Problem } from "../../core/errors.ts";
import type { JsonSchema } from "../../core/json-schema.ts";
import type { Awaitable, Fields } from "../../core/values.ts";
import type { AnyAgentTool, OpenClawPluginToolContext } from "../../dialects/openclaw/api-types.ts";
import type { ParamsOf } from "../../dialects/openclaw/schema-types.ts";
import type { ToolResult } from "../../tools/tool.ts";
import { jsonResult, textResult } from "../tools/params.ts";
import { buildJsonPluginConfigSchema } from "./config-schema.ts";
import {
  definePluginEntry,
  emptyPluginConfigSchema,
  type OpenClawPluginApi,
  type OpenClawPluginDefinition,
} from "./plugin-entry.ts";

export const toolPluginMetadataSymbol = Symbol.for("openclaw.plugin-sdk.tool-plugin.metadata");

export interface ToolPluginExecutionContext {
  api: OpenClawPluginApi;
  toolCallId: string;
  signal: AbortSignal;
  onUpdate?(partial: ToolResult): void;
}

export interface ToolPluginTool<Settings = Fields, Schema = object> {
  name: string;
  label?: string;
  description: string;
  parameters: Schema;
  outputSchema?: object;
  optional?: boolean;
  /** Text goes to the model as it is, and anything else as JSON. */
  execute?(params: ParamsOf<Schema>, config: Settings, context: ToolPluginExecutionContext): unknown;
  /** In place of `execute`, for a tool that depends on who is asking. */
  factory?(context: {
    api: OpenClawPluginApi;
    config: Settings;
    toolContext: OpenClawPluginToolContext;
  }): Awaitable<AnyAgentTool | AnyAgentTool[] | null | undefined>;
}

export interface DefineToolPluginOptions<ConfigSchema> {
  id: string;
  name: string;
  description: string;
  activation?: Fields;
  configSchema?: ConfigSchema;
  tools(
    tool: <const Schema extends object>(definition: ToolPluginTool<ParamsOf<ConfigSchema>, Schema>) => ToolPluginTool,
  ): readonly ToolPluginTool[];
}

export interface ToolPluginMetadata extends Omit<DefineToolPluginOptions<JsonSchema>, "tools"> {
  tools: Omit<ToolPluginTool, "execute" | "factory">[];
}

function registerTool(api: OpenClawPluginApi, { execute, factory, optional, ...tool }: ToolPluginTool): void {
  const options = { name: tool.name, optional };
  if (factory) {
    api.registerTool((toolContext) => factory({ api, config: api.pluginConfig, toolContext }), options);
    return;
  }
  if (!execute) throw new Problem("PLUGIN_INVALID", `The tool "${tool.name}" needs an execute or a factory.`);
  const run = async (
    toolCallId: string,
    params: Fields,
    signal: AbortSignal,
    onUpdate?: (partial: ToolResult) => void,
  ) => {
    const value = await execute(params, api.pluginConfig, { api, toolCallId, signal, onUpdate });
    return typeof value === "string" ? textResult(value, value) : jsonResult(value);
  };
  api.registerTool({ ...tool, execute: run }, options);
}

/**
 * Makes the default export of a plugin that only adds tools.
 *
 * @example export default defineToolPlugin({ id, name, description, tools: (tool) => [tool({ name, description, parameters, execute })] });
 */
export function defineToolPlugin<const ConfigSchema extends object = object>(
  options: DefineToolPluginOptions<ConfigSchema>,
): OpenClawPluginDefinition {
  const { id, name, description, activation = { onStartup: true } } = options;
  const tools = options.tools((tool) => ({ label: tool.name, ...tool }) as ToolPluginTool);
  const configSchema = options.configSchema
    ? buildJsonPluginConfigSchema(options.configSchema as JsonSchema)
    : emptyPluginConfigSchema();
  const metadata: ToolPluginMetadata = {
    ...{ id, name, description, activation, configSchema: configSchema.jsonSchema },
    tools: tools.map(({ execute: _execute, factory: _factory, ...described }) => described),
  };
  const register = (api: OpenClawPluginApi): void => {
    for (const tool of tools) registerTool(api, tool);
  };
  const entry = definePluginEntry({ id, name, description, configSchema, register });
  return Object.defineProperty(entry, toolPluginMetadataSymbol, { value: metadata });
}

export const getToolPluginMetadata = (entry: unknown): ToolPluginMetadata | undefined =>
  (entry as { [toolPluginMetadataSymbol]?: ToolPluginMetadata } | undefined)?.[toolPluginMetadataSymbol];
