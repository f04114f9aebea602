import { commandKeyOf } from "../agent/command.ts";
import type { Contributions, Kind, Registry } from "../core/registry.ts";
import type { Scope } from "../core/scope.ts";
import { memoize } from "../core/values.ts";

type Clash = [loser: Scope, warning: string];

function clashesOf<K extends Kind>(
  registry: Registry,
  kind: K,
  namesOf: (item: Contributions[K]) => string[],
  describe: (name: string, holder: Scope) => string,
): Clash[] {
  const holders = new Map<string, Scope>();
  const clashes: Clash[] = [];
  for (const { item, scope } of registry.list(kind)) {
    for (const name of namesOf(item)) {
      const holder = holders.get(name);
      if (!holder) holders.set(name, scope);
      else if (holder !== scope) clashes.push([scope, describe(name, holder)]);
    }
  }
  return clashes;
}

const neverRuns =
  (what: string) =>
  (name: string, holder: Scope): string =>
    `The ${what}${name} never runs. ${holder.title} has that name.`;

const lastFound = memoize((_registry: Registry) => ({ clashes: [] as Clash[] }));

/** Warns each plugin of what it registered under a name that is taken, for as long as it is taken. */
export function warnOfClashes(registry: Registry): void {
  const clashes = [
    ...clashesOf(registry, "command", ({ name }) => [commandKeyOf(name)], neverRuns("command /")),
    ...clashesOf(registry, "method", ({ name }) => [name], neverRuns("gateway method ")),
    ...clashesOf(registry, "cli", ({ names }) => names, neverRuns("command pulseclaw ")),
    ...clashesOf(
      registry,
      "route",
      ({ path, match }) => (match === "exact" ? [path] : []),
      (path, holder) => `${holder.title} also serves ${path}, and is asked first.`,
    ),
  ];
  const last = lastFound(registry);
  for (const [scope, warning] of last.clashes) {
    if (!clashes.some((clash) => clash[0] === scope && clash[1] === warning)) scope.warnings.delete(warning);
  }
  for (const [scope, warning] of clashes) scope.warn(warning);
  last.clashes = clashes;
}
