export type { OpenClawPluginConfigSchema } from "../entry/config-schema.ts";
export type { OpenClawPluginApi } from "../entry/plugin-entry.ts";
export { getGlobalHookRunner } from "../host/events.ts";
export { normalizePluginHttpPath, registerPluginHttpRoute } from "../webhooks/targets.ts";
