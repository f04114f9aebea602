import type { TurnEvent } from "../core/activity.ts";
import type { Caller } from "../core/caller.ts";
import { detailsOf } from "../core/errors.ts";
import { HOOK_TIMEOUT_MS } from "../core/hook-rules.ts";
import type { Host } from "../host/host.ts";

declare module "../core/registry.ts" {
  interface Contributions {
    /** Sees every event of every turn. No turn waits for it. */
    turnWatcher: { see(event: TurnEvent, caller: Caller): Promise<void> };
  }
}

export function addTurnWatchers({ activity, registry }: Host): void {
  activity.on("turn", (event, caller) => {
    for (const { item, scope } of registry.list("turnWatcher")) {
      scope
        .call("a listener to turns", HOOK_TIMEOUT_MS, () => item.see(event, caller))
        .catch((error: unknown) => scope.log.error(`A listener to turns failed: ${detailsOf(error)}`));
    }
  });
}
