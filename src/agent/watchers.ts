import type { TurnEvent } from "../core/activity.ts";
import type { Caller } from "../core/caller.ts";
import { detailsOf } from "../core/errors.ts";
import { HOOK_TIMEOUT_MS } from "../core/hook-rules.ts";
import type { Fields } from "../core/values.ts";
import type { Host } from "../host/host.ts";

/** A plugin's own news of a run. Its stream is the plugin's id, or begins with that and a dot. */
export interface PluginEvent {
  type: "plugin";
  stream: string;
  data: Fields;
}

type Run = Pick<Caller, "runId"> & Partial<Pick<Caller, "sessionKey">>;

declare module "../core/registry.ts" {
  interface Contributions {
    /** Sees every event of every turn. No turn waits for it. */
    turnWatcher: { see(event: TurnEvent | PluginEvent, run: Run): Promise<void> };
  }
}

export const ownsStream = (pluginId: string, stream: string): boolean =>
  `${stream}.`.startsWith(`${pluginId}.`) && !/^(?:lifecycle|assistant|thinking|tool)$/.test(stream);

export function tellWatchers({ registry }: Host, event: TurnEvent | PluginEvent, run: Run): void {
  for (const { item, scope } of registry.list("turnWatcher")) {
    scope
      .call("a listener to turns", HOOK_TIMEOUT_MS, () => item.see(event, run))
      .catch((error: unknown) => scope.log.error(`A listener to turns failed: ${detailsOf(error)}`));
  }
}

export function addTurnWatchers(host: Host): void {
  host.activity.on("turn", (event, caller) => tellWatchers(host, event, caller));
}
