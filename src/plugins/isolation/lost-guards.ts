import { isDeepStrictEqual } from "node:util";
import { Problem } from "../../core/errors.ts";
import { HOOK_RULES } from "../../core/hook-rules.ts";
import type { Hook } from "../../core/hooks.ts";
import { entriesOf } from "../../core/registry.ts";
import { Scope } from "../../core/scope.ts";
import { memoize } from "../../core/values.ts";
import type { Host } from "../../host/host.ts";
import type { PluginStanding } from "../manager.ts";
import { faults, type Guard, knownGuards } from "./faults.ts";

const guardOf = ({ name, label, only }: Hook): Guard[] =>
  HOOK_RULES[name].guard ? [{ name, label, ...(only && { only }) }] : [];

/** Notes a guard at once, because the plugin may take the gateway down before it has finished loading. */
export function noteGuard({ paths }: Host, { id }: Scope, hook: Hook): void {
  for (const guard of guardOf(hook)) {
    const known = knownGuards.read(paths, id) ?? [];
    if (!known.some((each) => isDeepStrictEqual(each, guard))) knownGuards.write(paths, id, [...known, guard]);
  }
}

/** Forgets the guards that a plugin, now loaded, no longer has. */
export function settleGuards({ paths }: Host, scope: Scope): void {
  const guards = entriesOf(scope, "hook").flatMap(({ item }) => guardOf(item));
  knownGuards.write(paths, scope.id, guards.length > 0 ? guards : undefined);
}

const standInsOf = memoize((_host: Host) => ({ scopes: [] as Scope[] }));

/** Refuses all that a plugin guarded, for as long as it is wanted and is still loading, or is kept off by a fault. */
export function holdLostGuards(host: Host, standings: readonly PluginStanding[]): void {
  const standIns = standInsOf(host);
  const lost = standings
    .filter(({ plan, running }) => !running && plan.status !== "disabled")
    .filter(({ plan, failure }) => !failure || faults.read(host.paths, plan.plugin.id))
    .map(({ plan }) => standInFor(host, plan.plugin.id));
  host.registry.swap(standIns.scopes, lost);
  standIns.scopes = lost;
}

function standInFor({ paths, log }: Host, id: string): Scope {
  const scope = new Scope({ id, order: Number.MAX_SAFE_INTEGER, log: log.logger(id) });
  const why = faults.read(paths, id) ? "was switched off after a fault" : "is still loading";
  const handle = (): never => {
    throw new Problem("PLUGIN_FAILED", `the plugin ${why}.`);
  };
  for (const guard of knownGuards.read(paths, id) ?? []) scope.add("hook", { ...guard, handle });
  return scope;
}
