import path from "node:path";
import type { ChunkingContext, CodeSplittingGroup } from "rolldown";

const sourceOf = (file: string): string => path.resolve("src", `${file}.ts`);

function chunk(name: string, files: string[]): CodeSplittingGroup {
  const ids = new Set(files.map(sourceOf));
  return { name, test: (id) => ids.has(id) };
}

/** Whether one of `roots` imports the module, however indirectly, as soon as it is loaded. */
function isLoadedBy(roots: (id: string) => boolean, id: string, graph: ChunkingContext): boolean {
  const users = new Set([id]);
  for (const user of users) {
    if (roots(user)) return true;
    for (const importer of graph.getModuleInfo(user)?.importers ?? []) users.add(importer);
  }
  return false;
}

/** The built-in memory fills its slot in every start. */
const STARTS = ["cli/commands/start", "dialects/openclaw/parts/slots"].map(sourceOf);
const isStart = (id: string): boolean => STARTS.includes(id);
const PLUGIN_SIDE = ["sdk/subpaths", "dialects/openclaw/parts", "plugins/isolation/child"];
const isPluginSide = (id: string): boolean =>
  !id.startsWith(sourceOf("sdk/subpaths/testing")) &&
  PLUGIN_SIDE.some((folder) => path.dirname(id) === path.resolve("src", folder));

/** What a start shares with the SDK is kept apart, so that a plugin in its own process loads no server and no store. */
const shared: CodeSplittingGroup = {
  name: (id, graph) => (isLoadedBy(isStart, id, graph) && isLoadedBy(isPluginSide, id, graph) ? "shared" : null),
};

/**
 * Left alone, the bundler would spread a start over sixty files, and each costs time to open. Every chunk here takes
 * its files with all that they import, less what a chunk above it took.
 */
export const START_CHUNKS: CodeSplittingGroup[] = [
  chunk("core", ["core/bytecode", "core/deadline", "core/log", "core/errors", "core/values", "host/dist"]),
  chunk("json-schema", ["core/json-schema"]),
  chunk("config", ["config/live-config", "host/settings", "plugins/plan", "plugins/record"]),
  chunk("program", ["cli/program", "cli/context"]),
  chunk("sqlite", ["plugins/loader/supplied/@photostructure/sqlite"]),
  shared,
  chunk("host", ["host/open", "plugins/manager"]),
  chunk("start", ["cli/commands/start"]),
].map((group, at, all) => ({ ...group, priority: all.length - at }));
