import path from "node:path";
import { realPathOf } from "../core/files.ts";
import type { Hook } from "../core/hooks.ts";
import type { Scope } from "../core/scope.ts";
import { memoize } from "../core/values.ts";
import { activate } from "../dialects/activate.ts";
import { bindLink, hostCallsOver, type PluginLink } from "../dialects/link.ts";
import { loaderOf } from "../dialects/plugin-loader.ts";
import type { Host } from "../host/host.ts";
import { type Asker, PLUGIN_CALLS } from "../host/plugin-calls.ts";
import { LOAD_TIMEOUT_MS } from "../host/services.ts";
import { beatIfDue } from "../supervisor/heartbeat.ts";
import { registerFolder } from "./isolation/faults/culprit.ts";
import { scopedTimers } from "./isolation/faults/leftovers.ts";
import { noteGuard } from "./isolation/faults/lost-guards.ts";
import { boundLookups } from "./isolation/sandbox/lookups.ts";
import type { InstancePlan, PluginPlan } from "./plan.ts";
import { realDirOf } from "./real-dir.ts";
import { openPluginState } from "./stored-state.ts";

/** One instance of a plugin as it runs. Its `config` is replaced when the plugin takes a change without a reload. */
export interface Instance extends InstancePlan {
  scope: Scope;
}

const realStateDirOf = memoize((host: Host) => realPathOf(host.paths.stateDir));

/** Runs the plugin's code, which fills the instance's scope. Nothing is served from that until it is mounted. */
export async function loadInstance(host: Host, plan: PluginPlan, instance: Instance): Promise<void> {
  const { scope } = instance;
  const link = await linkTo(host, plan, instance);
  bindLink(scope, link);
  beatIfDue();
  await scope.call("loading", LOAD_TIMEOUT_MS, () => {
    // The work of running a plugin's process is the gateway's, and so is any fault in that work.
    if (plan.confinement) {
      return host.scope.run(async () =>
        (await import("./isolation/process/isolated.ts")).activateIsolated(host, plan, scope, link),
      );
    }
    boundLookups(realStateDirOf(host));
    registerFolder(scope, realDirOf(plan.plugin));
    scope.explain = (error) => loaderOf(link).explain(error);
    return activate(link);
  });
}

async function linkTo(host: Host, { plugin }: PluginPlan, instance: Instance): Promise<PluginLink> {
  const { scope } = instance;
  return {
    plugin,
    instance: instance.name,
    paths: host.paths,
    cacheDir: path.join(host.paths.stateDir, "cache/modules"),
    globals: scopedTimers(scope),
    log: scope.log,
    state: await openPluginState(host, scope),
    host: hostCallsOver((subject, name, args) => callHost({ host, scope }, subject, name, args)),
    sessionsNow: (key) => host.sessions.readNow(key),
    config: () => host.config.current,
    pluginConfig: () => instance.config,
    add(kind, item) {
      if (kind === "hook") noteGuard(host, plugin, scope, item as Hook);
      return scope.add(kind, item);
    },
    warn: (text) => scope.warn(text),
  };
}

type Calls = Record<string, (asker: Asker, ...args: unknown[]) => unknown>;

/** The work runs as the gateway's own, so the sockets and timers that it opens are not taken for the plugin's. */
function callHost(asker: Asker, subject: string, name: string, args: unknown[]): Promise<unknown> {
  return asker.host.scope.run(async () => {
    const calls = (await PLUGIN_CALLS[subject as keyof typeof PLUGIN_CALLS]()) as unknown as Calls;
    return (calls[name] as Calls[string])(asker, ...args);
  });
}
