// The types that plugins import from the SDK's entry points, under the names that they know them by.

export type { Config as OpenClawConfig, Config as ClawdbotConfig } from "../../config/setting.ts";
export type { Logger as PluginLogger } from "../../core/log.ts";
export type * from "../../dialects/openclaw/api-types.ts";
export type { PluginRuntime } from "../../dialects/openclaw/parts/runtime.ts";
