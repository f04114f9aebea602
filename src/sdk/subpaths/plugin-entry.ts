export {
  buildJsonPluginConfigSchema,
  buildPluginConfigSchema,
  emptyPluginConfigSchema,
  type OpenClawPluginConfigSchema,
} from "../entry/config-schema.ts";
export * from "../entry/plugin-entry.ts";
