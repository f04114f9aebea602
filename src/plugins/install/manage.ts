import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import path from "node:path";
import type { ConfigChange } from "../../config/changes.ts";
import { formatPath } from "../../config/document.ts";
import { resolveUserPath } from "../../config/paths.ts";
import type { Config } from "../../config/setting.ts";
import { Problem } from "../../core/errors.ts";
import { valueAt } from "../../core/values.ts";
import type { PluginPackage } from "../package.ts";
import { type PluginPlan, planPlugins } from "../plan.ts";
import { type PluginRecord, recordOf, unknownPlugin } from "../record.ts";
import { ALLOW, appending, DENY, enabling, entryPath, LOAD_PATHS, listAt, removing } from "./entries.ts";
import type { InstallHost, InstallOptions } from "./request.ts";
import { type InstallResult, resultFor } from "./result.ts";
import { Shelf } from "./shelf.ts";
import { checkCode, readValidPackage } from "./vet.ts";

const planOf = ({ paths, config }: InstallHost, id: string): PluginPlan | undefined =>
  planPlugins(paths, config.current).plans.find(({ plugin }) => plugin.id === id);

/** Runs a plugin from where it is. Its folder is the user's, so nothing is installed into it. */
export async function linkPlugin(
  host: InstallHost,
  folder: string,
  { dryRun, apply }: InstallOptions = {},
): Promise<InstallResult> {
  const location = resolveUserPath(folder);
  if (!existsSync(location)) throw new Problem("NOT_FOUND", `There is no folder at ${location}.`);
  const plugin = readValidPackage(location, "config");
  const notes: string[] = [];
  await checkCode(plugin, notes);
  const isListed = (config: Config): boolean =>
    listAt(config, LOAD_PATHS).some((each) => resolveUserPath(each, host.paths.stateDir) === location);
  if (!dryRun) {
    await host.config.edit((current) => [
      ...(isListed(current) ? [] : appending(current, LOAD_PATHS, location)),
      ...enabling(current, plugin.id),
    ]);
  }
  return resultFor(host, plugin, "linked", { notes, applied: dryRun ? undefined : await apply?.(plugin.id) });
}

/** Enables or disables a plugin, and says where it then stands. */
export async function switchPlugin(host: InstallHost, id: string, isOn: boolean): Promise<PluginRecord> {
  if (!planOf(host, id)) throw unknownPlugin(id);
  if (isOn && listAt(host.config.current, DENY).includes(id)) {
    throw new Problem("REFUSED", `Plugin "${id}" is in plugins.deny`, { fix: "Take it out of that list first." });
  }
  await host.config.edit((current) =>
    isOn ? enabling(current, id) : [{ path: [...entryPath(id), "enabled"], value: false }],
  );
  return recordOf({ plan: planOf(host, id) as PluginPlan });
}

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
    const isShelved = plugin
      ? plugin.rootDir === shelf.pathOf(id)
      : [...shelf.ids(), ...shelf.brokenLinks()].includes(id);
    const notes: string[] = [];
    const unlinking = (config: Config): ConfigChange[] =>
      removing(config, LOAD_PATHS, (each) => isLinkTo(plugin, resolveUserPath(each, host.paths.stateDir)));
    const isLinked = unlinking(host.config.current).length > 0;
    if (plugin && !isShelved && !isLinked) {
      const where =
        plugin.origin === "bundled"
          ? "is built in"
          : `was not installed or linked, but found in ${path.dirname(plugin.rootDir)}`;
      throw new Problem("REFUSED", `Plugin "${id}" ${where}`, {
        fix: `To switch it off, run: pulseclaw plugins disable ${id}`,
      });
    }
    if (isLinked) notes.push(`Its files stay in ${plugin?.rootDir}.`);

    const hasOtherCopy = isLinked && !isShelved && existsSync(shelf.pathOf(id));
    if (hasOtherCopy) notes.push("The installed copy, which the link was hiding, takes over with the same settings.");
    const edit = (config: Config): ConfigChange[] => [
      ...unlinking(config),
      ...(hasOtherCopy ? [] : forgetting(config, id, options)),
    ];
    const keys = edit(host.config.current).map((change) => formatPath(change.path));
    if (!plugin && !isShelved && keys.length === 0) throw unknownPlugin(id);

    const removesFiles = isShelved && !options.keepFiles;
    if (!options.dryRun) {
      // The files go first: a plugin that lost only its entry would run again, with its defaults.
      const aside = isShelved ? await takeOff(shelf, id, options) : undefined;
      if (aside) notes.push(`Its files are now in ${aside}.`);
      await host.config.edit(edit);
      await shelf.sweep();
    }
    return { id, removed: [...(removesFiles ? [shelf.pathOf(id)] : []), ...keys], notes };
  });
}

const isLinkTo = (plugin: PluginPackage | undefined, location: string): boolean =>
  plugin?.origin === "config" && [plugin.rootDir, ...plugin.entryFiles].includes(location);

async function takeOff(shelf: Shelf, id: string, { keepFiles }: UninstallOptions): Promise<string | undefined> {
  const aside = await shelf.setAside(id, keepFiles);
  await rm(shelf.pathOf(id), { force: true });
  return aside;
}

function forgetting(config: Config, id: string, { keepConfig }: UninstallOptions): ConfigChange[] {
  const slots = ["memory", "contextEngine"]
    .map((slot) => ["plugins", "slots", slot])
    .filter((slot) => valueAt(config, slot) === id);
  const entries = !keepConfig && valueAt(config, entryPath(id)) ? [entryPath(id)] : [];
  // Emptying the list would admit every plugin.
  const isAloneInAllow = listAt(config, ALLOW).every((each) => each === id);
  return [
    ...[...entries, ...slots].map((path) => ({ path, value: undefined })),
    ...(isAloneInAllow ? [] : removing(config, ALLOW, (each) => each === id)),
  ];
}
