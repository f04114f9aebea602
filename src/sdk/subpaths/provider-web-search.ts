export * from "../capabilities/search.ts";
export * from "../capabilities/search-config.ts";
export type { WebSearchProviderPlugin, WebSearchProviderToolDefinition } from "../capabilities/types.ts";
export { formatCliCommand } from "../setup/wording.ts";
export {
  jsonResult,
  readNonNegativeIntegerParam,
  readNumberParam,
  readPositiveIntegerParam,
  readStringArrayParam,
  readStringParam,
} from "../tools/params.ts";
