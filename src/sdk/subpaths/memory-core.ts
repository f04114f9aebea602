export { emptyPluginConfigSchema } from "../entry/plugin-entry.ts";
