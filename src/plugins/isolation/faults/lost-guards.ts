import { isDeepStrictEqual } from "node:util";
import { Problem } from "../../../core/errors.ts";
import { HOOK_RULES } from "../../../core/hook-rules.ts";
import type { Hook } from "../../../core/hooks.ts";
import { entriesOf } from "../../../core/registry.ts";
import { Scope } from "../../../core/scope.ts";
import { memoize } from "../../../core/values.ts";
import type { Host } from "../../../host/host.ts";
import type { PluginStanding } from "../../manager.ts";
import type { PluginPackage } from "../../package.ts";
import { pluginSettings } from "../../settings.ts";
import { faults, type Guard, type KnownGuards, knownGuards } from "./notes.ts";

const guardOf = ({ name, label, only }: Hook): Guard[] =>
  HOOK_RULES[name].guard ? [{ name, label, ...(only && { only }) }] : [];

/** Notes a guard at once, because the plugin may take the gateway down before it has finished loading. */
export function noteGuard({ paths }: Host, { rootDir }: PluginPackage, scope: Scope, hook: Hook): void {
  for (const guard of guardOf(hook)) {
    const known = knownGuards.read(paths, scope.id) ?? { rootDir, served: [], begun: [] };
    const list = scope.isMounted ? "served" : "begun";
    if ([...known.served, ...known[list]].some((each) => isDeepStrictEqual(each, guard))) continue;
    knownGuards.write(paths, scope.id, { ...known, [list]: [...known[list], guard] });
  }
}

/** Notes the guards of a load that has begun to serve, and forgets any others. */
export function settleGuards({ paths }: Host, { id, rootDir }: PluginPackage, scopes: readonly Scope[]): void {
  const served = scopes.flatMap((scope) => entriesOf(scope, "hook")).flatMap(({ item }) => guardOf(item));
  knownGuards.write(paths, id, served.length > 0 ? { rootDir, served, begun: [] } : undefined);
}

/** Guards that are wanted and not there. `why` follows "the plugin". */
interface Loss {
  guards: Guard[];
  why: string;
}

const standInsOf = memoize((_host: Host) => ({ scopes: [] as Scope[] }));

/** Refuses all that a plugin guarded, for as long as the user wants it and it does not run. */
export function holdLostGuards(host: Host, standings: readonly PluginStanding[]): void {
  const standIns = standInsOf(host);
  const lost = knownGuards.all(host.paths).flatMap(([id, known]) => {
    const loss = lossOf(host, id, known, standings);
    return loss ? standInFor(host, id, loss) : [];
  });
  host.registry.swap(standIns.scopes, lost);
  standIns.scopes = lost;
}

function lossOf(host: Host, id: string, known: KnownGuards, standings: readonly PluginStanding[]): Loss | undefined {
  const { served, begun } = known;
  const standing = standings.find(({ plan }) => plan.plugin.id === id);
  if (!standing) return lossOfMissing(host, id, known, standings);
  if (standing.running || standing.plan.status === "disabled") return undefined;
  if (faults.read(host.paths, id)?.isAtLoad)
    return { guards: [...served, ...begun], why: `was switched off after a fault. ${adviceFor(id)}` };
  // A load that ended in an error never guarded anything, so only what came before it counts.
  if (standing.failure) return { guards: served, why: `failed to load. ${adviceFor(id)}` };
  return { guards: [...served, ...begun], why: "is still loading." };
}

function lossOfMissing(
  host: Host,
  id: string,
  { rootDir, served: guards }: KnownGuards,
  standings: readonly PluginStanding[],
): Loss | undefined {
  const { enabled, allow, deny, entries } = pluginSettings(host.config.current);
  if (!enabled || deny.includes(id) || entries[id]?.enabled === false) return undefined;
  // A plugin whose manifest cannot be read goes by the name of its folder.
  const broken = standings.find(({ plan }) => plan.status === "error" && plan.plugin.rootDir === rootDir);
  if (broken) return { guards, why: `failed to load. ${adviceFor(broken.plan.plugin.id)}` };
  if (!allow.includes(id) && !Object.hasOwn(entries, id)) return undefined;
  return {
    guards,
    why: `is in the config, and its files are gone. "pulseclaw plugins uninstall ${id}" goes on without it.`,
  };
}

const adviceFor = (id: string): string =>
  `"pulseclaw plugins list" says why, and "pulseclaw plugins disable ${id}" goes on without it.`;

function standInFor({ log }: Host, id: string, { guards, why }: Loss): Scope {
  const scope = new Scope({ id, order: Number.MAX_SAFE_INTEGER, log: log.logger(id) });
  const handle = (): never => {
    throw new Problem("PLUGIN_FAILED", `the plugin ${why}`);
  };
  for (const guard of guards) scope.add("hook", { ...guard, handle });
  return scope;
}
