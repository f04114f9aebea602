import type { Scope } from "../core/scope.ts";
import type { Host } from "./host.ts";

/** The plugin that is asking the host for something. */
export interface Asker {
  host: Host;
  scope: Scope;
}

/**
 * All that a plugin can ask the host to do, by subject. Each module exports only async functions of an `Asker` and
 * plain data (with callbacks and abort signals), so the same call works from another process. Loaded on first use.
 */
export const PLUGIN_CALLS = {
  agent: () => import("../agent/plugin-calls.ts"),
  approvals: () => import("../approvals/plugin-calls.ts"),
  capabilities: () => import("../capabilities/plugin-calls.ts"),
  channels: () => import("../channels/plugin-calls.ts"),
  config: () => import("./config-calls.ts"),
  exec: () => import("../exec/plugin-calls.ts"),
  gateway: () => import("../gateway/plugin-calls.ts"),
  records: () => import("../records/plugin-calls.ts"),
  models: () => import("../models/plugin-calls.ts"),
  tools: () => import("../tools/plugin-calls.ts"),
};

type Modules = { [Subject in keyof typeof PLUGIN_CALLS]: Awaited<ReturnType<(typeof PLUGIN_CALLS)[Subject]>> };

/** The same calls as a plugin sees them: `host.tools.invoke(name, params)`. */
export type HostCalls = {
  [Subject in keyof Modules]: {
    [Name in keyof Modules[Subject]]: Modules[Subject][Name] extends (asker: Asker, ...args: infer Args) => infer Result
      ? (...args: Args) => Promise<Awaited<Result>>
      : never;
  };
};
