import { existsSync } from "node:fs";
import { resolveUserPath } from "../../config/paths.ts";
import { Problem } from "../../core/errors.ts";
import { clearFault } from "../isolation/faults/notes.ts";
import { type PluginPlan, planPlugins } from "../plan.ts";
import { type PluginRecord, recordOf, unknownPlugin } from "../record.ts";
import { DENY, enabling, entryPath, LOAD_PATHS, listAt, vacatingSlots } from "./entries.ts";
import type { InstallHost, InstallOptions } from "./request.ts";
import { type InstallResult, resultFor } from "./result.ts";
import { checkCode, readValidPackage } from "./vet.ts";

export const planOf = ({ paths, config }: InstallHost, id: string): PluginPlan | undefined =>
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
  if (dryRun) return resultFor(host, plugin, "linked", { notes });

  const rival = planOf(host, plugin.id)?.plugin;
  const isHidden = rival?.origin === "config" && rival.rootDir !== plugin.rootDir;
  await host.config.edit((current) => {
    const listed = listAt(current, LOAD_PATHS);
    const others = listed.filter((each) => resolveUserPath(each, host.paths.stateDir) !== location);
    // Of two folders with one id, the first is loaded.
    const value = isHidden ? [location, ...others] : others.length < listed.length ? listed : [...listed, location];
    return [{ path: LOAD_PATHS, value }, ...enabling(current, plugin)];
  });
  return resultFor(host, plugin, "linked", { notes, applied: await apply?.(plugin.id) });
}

/** Enables or disables a plugin, and says where it then stands. */
export async function switchPlugin(host: InstallHost, id: string, isOn: boolean): Promise<PluginRecord> {
  const plugin = planOf(host, id)?.plugin;
  if (!plugin) throw unknownPlugin(id);
  if (isOn && listAt(host.config.current, DENY).includes(id)) {
    throw new Problem("REFUSED", `Plugin "${id}" is in plugins.deny`, { fix: "Take it out of that list first." });
  }
  if (isOn) clearFault(host.paths, id);
  await host.config.edit((current) =>
    isOn
      ? enabling(current, plugin)
      : [{ path: [...entryPath(id), "enabled"], value: false }, ...vacatingSlots(current, id)],
  );
  return recordOf({ plan: planOf(host, id) as PluginPlan });
}
