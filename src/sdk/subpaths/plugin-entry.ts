export {
  buildJsonPluginConfigSchema,
  buildPluginConfigSchema,
  emptyPluginConfigSchema,
  type OpenClawPluginConfigSchema,
} from "../entry/config-schema.ts";
export {
  definePluginEntry,
  type OpenClawPluginApi,
  type OpenClawPluginDefinition,
  type PluginEntryOptions,
} from "../entry/plugin-entry.ts";
