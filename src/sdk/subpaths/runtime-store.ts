export * from "../entry/runtime-store.ts";
export type { PluginRuntime } from "../entry/types.ts";
