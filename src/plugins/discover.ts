import { existsSync, readdirSync, statSync } from "node:fs";
import path from "node:path";
import { workspaceDirOf } from "../agent/agents.ts";
import { type Paths, resolveUserPath } from "../config/paths.ts";
import type { Config } from "../config/setting.ts";
import { DIST_DIR } from "../host/dist.ts";
import { MODULE_FILE, readPackage } from "./manifest.ts";
import type { PluginOrigin, PluginPackage } from "./package.ts";
import { pluginSettings } from "./settings.ts";

export interface Discovery {
  /** In load order, one for each id. */
  plugins: PluginPackage[];
  warnings: string[];
}

/** The folders whose children are plugins, in order of precedence. */
export function pluginFolders(paths: Paths, config: Config): [folder: string, origin: PluginOrigin][] {
  return [
    [path.join(workspaceDirOf(paths, config), ".openclaw/extensions"), "workspace"],
    [path.join(paths.stateDir, "plugins"), "global"],
    [path.join(paths.stateDir, "extensions"), "global"],
    [path.join(DIST_DIR, "extensions"), "bundled"],
  ];
}

/** Finds plugins by reading manifests alone. `extraPaths` come before all that the config names. */
export function discoverPlugins(paths: Paths, config: Config, extraPaths: readonly string[] = []): Discovery {
  const warnings: string[] = [];
  const configured = pluginSettings(config).load.paths.map((each) => resolveUserPath(each, paths.stateDir));
  const atPath = (location: string): PluginPackage[] => {
    const plugin = readPackage(location, "config");
    const plugins = plugin ? [plugin] : pluginsIn(location, "config");
    if (plugins.length === 0) {
      warnings.push(
        `plugins.load.paths names ${location}, which ${existsSync(location) ? "holds no plugin" : "does not exist"}.`,
      );
    }
    return plugins;
  };
  const found = [
    ...[...extraPaths, ...configured].flatMap(atPath),
    ...pluginFolders(paths, config).flatMap(([folder, origin]) => pluginsIn(folder, origin)),
  ];

  const { allow, entries } = pluginSettings(config);
  const isTrusted = ({ id, origin }: PluginPackage): boolean =>
    origin !== "workspace" || allow.includes(id) || Object.hasOwn(entries, id);
  const byId = new Map<string, PluginPackage>();
  // A workspace plugin that nobody asked for stays off, so it must not hide a working one of the same id.
  for (const plugin of [...found.filter(isTrusted), ...found.filter((each) => !isTrusted(each))]) {
    const winner = byId.get(plugin.id);
    if (!winner) byId.set(plugin.id, plugin);
    else if (winner.rootDir !== plugin.rootDir && plugin.origin !== "bundled") {
      warnings.push(`Plugin "${plugin.id}" in ${plugin.rootDir} is hidden by the one in ${winner.rootDir}.`);
    }
  }
  return { plugins: [...byId.values()], warnings };
}

function pluginsIn(folder: string, origin: PluginOrigin): PluginPackage[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder, { withFileTypes: true })
    .filter((child) => !child.name.startsWith(".") && child.name !== "node_modules")
    .filter((child) => !child.isFile() || MODULE_FILE.test(child.name))
    .map(({ name }) => name)
    .sort()
    .flatMap((name) => readPackage(path.join(folder, name), origin) ?? []);
}
