export type { OpenClawPluginApi, OpenClawPluginConfigSchema } from "../entry/plugin-entry.ts";
export { getGlobalHookRunner } from "../host/events.ts";
export { normalizePluginHttpPath, registerPluginHttpRoute } from "../webhooks/targets.ts";
