import { promisify } from "node:util";
import { currentScope, type Scope } from "../../../core/scope.ts";
import type { Fields } from "../../../core/values.ts";
import { isOwnListener } from "./culprit.ts";

type Timer = NodeJS.Timeout & { _destroyed?: boolean };
type StartTimer = (...args: unknown[]) => Timer;

const FIRST_SWEEP = 64;

/**
 * Timer functions for a plugin's own files, whose timers end when it is unloaded. The global ones are left alone:
 * the gateway and shared libraries start timers in a plugin's name that must outlive it.
 */
export function scopedTimers(scope: Scope): Fields {
  const timers = new Set<Timer>();
  let sweepAt = FIRST_SWEEP;
  scope.onClose("clearing its timers", () => {
    for (const timer of timers) clearTimeout(timer);
  });
  const tracking =
    (start: StartTimer): StartTimer =>
    (...args) => {
      const timer = start(...args);
      if (timers.add(timer).size >= sweepAt) {
        for (const each of timers) if (each._destroyed) timers.delete(each);
        sweepAt = Math.max(FIRST_SWEEP, timers.size * 2);
      }
      return timer;
    };
  return {
    setInterval: tracking(setInterval as StartTimer),
    setTimeout: Object.defineProperty(tracking(setTimeout as StartTimer), promisify.custom, {
      get: () => promisify(setTimeout),
    }),
  };
}

/** Has the listeners that a plugin's own files put on `process` removed when it is unloaded. */
export function removeListenersAtUnload(): void {
  process.on("newListener", (event, listener) => {
    const scope = currentScope();
    if (!scope || scope.isCore || !isOwnListener(new Error(), scope)) return;
    scope.onClose(`removing its ${String(event)} listener`, () => process.off(event, listener));
  });
}
