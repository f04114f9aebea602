import path from "node:path";
import { listAgents } from "../agent/agents.ts";
import { resolveUserPath } from "../config/paths.ts";
import { isInside, realPathOf } from "../core/files.ts";
import { listedPlacesOf } from "../exec/settings.ts";
import { DIST_DIR } from "../host/dist.ts";
import type { Host } from "../host/host.ts";
import { pluginFolders } from "../plugins/discover.ts";
import { pluginsOf } from "../plugins/manager.ts";
import { pluginSettings } from "../plugins/settings.ts";

/** What lies in a folder of one of these names gets run, by the gateway or by a listed command such as `git status`. */
const CODE_FOLDERS = /(^|[\\/])(\.openclaw|\.git|node_modules)([\\/]|$)/i;
/** Git takes a folder of any name for a repository if it has this file, and then runs what its `config` says. */
const GIT_MARKER = /(^|[\\/])HEAD$/i;

/** Whether what is written to `file`, a path in `home`, could be run without anyone being asked. */
export function isRunAsCode(host: Host, home: string, file: string): boolean {
  if ([CODE_FOLDERS, GIT_MARKER].some((pattern) => pattern.test(path.relative(home, file)))) return true;
  const config = host.config.current;
  const listed = listAgents(config).flatMap(({ id }) => listedPlacesOf(config, id));
  return [...placesOfPlugins(host), ...listed].some((place) => isInside(realPathOf(place), file));
}

/** Every folder that plugins are or could be loaded from, enabled or not. */
export function placesOfPlugins(host: Host): string[] {
  const [paths, config] = [host.paths, host.config.current];
  return [
    DIST_DIR,
    ...pluginFolders(paths, config).map(([folder]) => folder),
    ...pluginSettings(config).load.paths.map((dir) => resolveUserPath(dir, paths.stateDir)),
    ...pluginsOf(host)
      .list()
      .map(({ plan }) => plan.plugin.rootDir),
  ];
}
