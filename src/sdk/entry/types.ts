// The types that plugins import from the SDK's entry points, under the names that they know them by.

export type { ConfigShape as OpenClawConfig, ConfigShape as ClawdbotConfig, DmPolicy } from "../../config/shape.ts";
export type { Logger as PluginLogger, Logger as RuntimeLogger } from "../../core/log.ts";
export type * from "../../dialects/openclaw/api-types.ts";
export type { PluginRuntime } from "../../dialects/openclaw/parts/runtime.ts";
