export { buildJsonPluginConfigSchema, buildPluginConfigSchema } from "../entry/config-schema.ts";
export {
  definePluginEntry,
  emptyPluginConfigSchema,
  type OpenClawPluginConfigSchema,
  type OpenClawPluginDefinition,
  type PluginEntryOptions,
} from "../entry/plugin-entry.ts";
export type * from "../entry/types.ts";
export type {
  ProviderAuthContext,
  ProviderAuthMethod,
  ProviderAuthResult,
  ProviderCatalogContext,
  ProviderCatalogResult,
  ProviderPlugin,
  ProviderPrepareExtraParamsContext,
  ProviderReplayPolicy,
  ProviderResolveDynamicModelContext,
  ProviderRuntimeModel,
  ProviderWrapStreamFnContext,
} from "../providers/types.ts";
