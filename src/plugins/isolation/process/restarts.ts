import { formatDuration } from "../../../core/deadline.ts";
import type { Scope } from "../../../core/scope.ts";
import { memoize } from "../../../core/values.ts";
import type { Host } from "../../../host/host.ts";
import { pluginsOf } from "../../manager.ts";

const FIRST_DELAY_MS = 100;
const LONGEST_DELAY_MS = 60_000;
/** A process that lasted this long starts the backoff afresh. */
const STEADY_MS = 60_000;

interface History {
  failures: number;
  restartedAt: number;
  what: string;
}

const historiesOf = memoize((_host: Host) => new Map<string, History>());

/** For status, which would otherwise show a restarted plugin as if nothing had happened. */
export function lastRestart(host: Host, id: string): string | undefined {
  const history = historiesOf(host).get(id);
  return history && `It was restarted, because its process ${history.what}.`;
}

/**
 * Loads a plugin again after its process has died, waiting twice as long each time. Until that works, all that it
 * registered stays in place and fails, so its guards go on refusing.
 */
export function restartLater(host: Host, scope: Scope, what: string): void {
  const plugins = pluginsOf(host);
  const isWanted = (): boolean =>
    !scope.closed && plugins.list().some(({ running }) => running?.scopes.includes(scope));
  const before = historiesOf(host).get(scope.id);
  const failures = before && Date.now() - before.restartedAt < STEADY_MS ? before.failures + 1 : 0;
  const delayMs = Math.min(FIRST_DELAY_MS * 2 ** failures, LONGEST_DELAY_MS);
  historiesOf(host).set(scope.id, { failures, restartedAt: Date.now() + delayMs, what });
  scope.countError(`Its process ${what}.`);
  scope.log.error(`${scope.title} failed: its process ${what}. It starts again in ${formatDuration(delayMs)}.`);
  setTimeout(() => {
    if (isWanted()) plugins.reload(scope.id).catch(() => isWanted() && restartLater(host, scope, what));
  }, delayMs).unref();
}
