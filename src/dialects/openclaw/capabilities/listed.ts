import type { Paths } from "../../../config/paths.ts";
import { currentScope } from "../../../core/scope.ts";
import { memoize } from "../../../core/values.ts";
import type { PluginLink } from "../../link.ts";

type Listed = "imageGeneration" | "webSearch";

/** `listProviders` is synchronous and gives the plugins' own objects, which the registry does not hold. */
const listsOf = memoize(
  (_host: Paths): Record<Listed, Set<object>> => ({ imageGeneration: new Set(), webSearch: new Set() }),
);

export function addListed(link: PluginLink, kind: Listed, provider: object): void {
  const entry = { ...provider, pluginId: link.plugin.id };
  listsOf(link.paths)[kind].add(entry);
  currentScope()?.onClose("provider listing", () => listsOf(link.paths)[kind].delete(entry));
}

export const listed = (link: PluginLink, kind: Listed): object[] => [...listsOf(link.paths)[kind]];
