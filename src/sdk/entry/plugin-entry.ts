import { type Awaitable, lazy } from "../../core/values.ts";
import type { OpenClawPluginApi } from "../../dialects/openclaw/api-types.ts";
import { emptyPluginConfigSchema, type OpenClawPluginConfigSchema } from "./config-schema.ts";

export type { OpenClawPluginApi };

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
