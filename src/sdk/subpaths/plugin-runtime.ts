export { getGlobalHookRunner } from "../channels/hook-runner.ts";
export { createChannelInteractiveDispatcher, dispatchPluginInteractiveHandler } from "../channels/interactive.ts";
export type { OpenClawPluginApi, OpenClawPluginConfigSchema } from "../entry/plugin-entry.ts";
export { normalizePluginHttpPath, registerPluginHttpRoute } from "../webhooks/targets.ts";
