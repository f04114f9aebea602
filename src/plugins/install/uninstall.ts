import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import path from "node:path";
import type { ConfigChange } from "../../config/changes.ts";
import { formatPath } from "../../config/key-path.ts";
import { resolveUserPath } from "../../config/paths.ts";
import type { Config } from "../../config/setting.ts";
import { Problem } from "../../core/errors.ts";
import { valueAt } from "../../core/values.ts";
import { forgetPlugin } from "../isolation/faults/notes.ts";
import type { PluginPackage } from "../package.ts";
import { unknownPlugin } from "../record.ts";
import { ALLOW, entryPath, LOAD_PATHS, listAt, removing, vacatingSlots } from "./entries.ts";
import { planOf } from "./manage.ts";
import type { InstallHost } from "./request.ts";
import { Shelf } from "./shelf.ts";

export interface UninstallOptions {
  keepConfig?: boolean;
  keepFiles?: boolean;
  dryRun?: boolean;
}

export interface UninstallResult {
  id: string;
  /** The folder, and the keys of the config that changed. */
  removed: string[];
  notes: string[];
}

/** Removes the copy of a plugin that is in use. A folder of the user's own is never deleted. */
export function uninstallPlugin(
  host: InstallHost,
  id: string,
  options: UninstallOptions = {},
): Promise<UninstallResult> {
  const shelf = new Shelf(host.paths);
  return shelf.locked(async () => {
    const plugin = planOf(host, id)?.plugin;
    const location = locationInState(shelf, id, plugin);
    const unlinking = (config: Config): ConfigChange[] =>
      removing(config, LOAD_PATHS, (each) => isLinkTo(plugin, resolveUserPath(each, host.paths.stateDir)));
    const isLinked = unlinking(host.config.current).length > 0;
    if (plugin && !location && !isLinked) throw notRemovable(plugin);

    const notes = plugin && !location ? [`Its files stay in ${plugin.rootDir}.`] : [];
    const hasOtherCopy = location !== shelf.pathOf(id) && existsSync(shelf.pathOf(id));
    if (hasOtherCopy) notes.push("The installed copy, which the link was hiding, takes over with the same settings.");
    const edit = (config: Config): ConfigChange[] => [
      ...unlinking(config),
      ...(hasOtherCopy ? [] : forgetting(config, id, options)),
    ];
    const removed = [
      ...(location ? [location] : []),
      ...edit(host.config.current).map((change) => formatPath(change.path)),
    ];
    if (removed.length === 0) throw unknownPlugin(id);
    if (options.dryRun) return { id, removed, notes };

    // The files go first: a plugin that lost only its entry would run again, with its defaults.
    if (location) {
      const aside = await shelf.setAside(location, options.keepFiles && shelf.versionOf(id) !== undefined);
      if (aside) notes.push(`Its files are now in ${aside}.`);
      await rm(location, { force: true });
    }
    await host.config.edit(edit);
    forgetPlugin(host.paths, id);
    await shelf.sweep();
    return { id, removed, notes };
  });
}

/** Where the plugin is, if that is in one of the state folder's own plugin folders. */
function locationInState(shelf: Shelf, id: string, plugin: PluginPackage | undefined): string | undefined {
  if (!plugin) return shelf.brokenLinks().includes(id) ? shelf.pathOf(id) : undefined;
  if (plugin.origin !== "global") return plugin.rootDir === shelf.pathOf(id) ? plugin.rootDir : undefined;
  const isLoneFile = path.dirname(plugin.rootDir) === path.dirname(shelf.linksDir);
  return isLoneFile ? plugin.entryFiles[0] : plugin.rootDir;
}

const isLinkTo = (plugin: PluginPackage | undefined, location: string): boolean =>
  plugin?.origin === "config" && [plugin.rootDir, ...plugin.entryFiles].includes(location);

function notRemovable({ id, origin, rootDir }: PluginPackage): Problem {
  const why =
    origin === "bundled" ? "is built in" : `was not installed or linked, but found in ${path.dirname(rootDir)}`;
  return new Problem("REFUSED", `Plugin "${id}" ${why}`, {
    fix: `To switch it off, run: pulseclaw plugins disable ${id}`,
  });
}

function forgetting(config: Config, id: string, { keepConfig }: UninstallOptions): ConfigChange[] {
  // Emptying the list would admit every plugin.
  const isAloneInAllow = listAt(config, ALLOW).every((each) => each === id);
  return [
    ...(!keepConfig && valueAt(config, entryPath(id)) ? [{ path: entryPath(id), value: undefined }] : []),
    ...vacatingSlots(config, id),
    ...(isAloneInAllow ? [] : removing(config, ALLOW, (each) => each === id)),
  ];
}
