import type { JsonSchema } from "../../core/json-schema.ts";
import { type Awaitable, type Fields, isRecord, lazy } from "../../core/values.ts";
import type { OpenClawPluginApi } from "../../dialects/openclaw/api-types.ts";

export type { OpenClawPluginApi };

export type ConfigParseResult =
  { success: true; data?: unknown } | { success: false; error: { issues: { path: PropertyKey[]; message: string }[] } };

/** How an entry describes its config. The gateway goes by the manifest's schema, which it can read without code. */
export interface OpenClawPluginConfigSchema {
  safeParse?(value: unknown): ConfigParseResult;
  parse?(value: unknown): unknown;
  jsonSchema?: JsonSchema;
  uiHints?: Fields;
}

/** The schema of a plugin that takes no config. */
export function emptyPluginConfigSchema(): OpenClawPluginConfigSchema {
  return {
    safeParse: (value) =>
      value === undefined || (isRecord(value) && Object.keys(value).length === 0)
        ? { success: true, data: value }
        : { success: false, error: { issues: [{ path: [], message: "This plugin takes no config." }] } },
    jsonSchema: { type: "object", additionalProperties: false, properties: {} },
  };
}

export interface OpenClawPluginDefinition {
  id: string;
  name?: string;
  description?: string;
  kind?: string | string[];
  configSchema?: OpenClawPluginConfigSchema;
  register?(api: OpenClawPluginApi): Awaitable<unknown>;
  /** Runs after `register`, and only when the plugin is loaded in full. */
  registerFull?(api: OpenClawPluginApi): Awaitable<unknown>;
}

export interface PluginEntryOptions extends Omit<OpenClawPluginDefinition, "configSchema"> {
  /** A function is called when the schema is first read. */
  configSchema?: OpenClawPluginConfigSchema | (() => OpenClawPluginConfigSchema);
}

/**
 * Makes the default export of a plugin.
 *
 * @example export default definePluginEntry({ id: "hello", register: (api) => api.logger.info("Hello") });
 */
export function definePluginEntry(options: PluginEntryOptions): OpenClawPluginDefinition {
  const { configSchema = emptyPluginConfigSchema } = options;
  const schema = lazy(() => (typeof configSchema === "function" ? configSchema() : configSchema));
  return {
    ...options,
    get configSchema() {
      return schema();
    },
  };
}
