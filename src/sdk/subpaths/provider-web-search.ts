export * from "../capabilities/search.ts";
export * from "../capabilities/search-config.ts";
export type { WebSearchProviderPlugin, WebSearchProviderToolDefinition } from "../capabilities/types.ts";
export * from "../capabilities/web-cache.ts";
export { resolveTimeoutSeconds as resolvePositiveTimeoutSeconds } from "../capabilities/web-cache.ts";
export { enablePluginInConfig } from "../providers/onboard.ts";
export { formatCliCommand } from "../setup/wording.ts";
export {
  jsonResult,
  readNonNegativeIntegerParam,
  readNumberParam,
  readPositiveIntegerParam,
  readStringArrayParam,
  readStringParam,
} from "../tools/params.ts";
