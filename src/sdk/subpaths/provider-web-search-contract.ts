export * from "../capabilities/search-config.ts";
export { enablePluginInConfig } from "../providers/onboard.ts";
