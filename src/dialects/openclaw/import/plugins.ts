import path from "node:path";
import { SHARED_CHANNEL_KEYS } from "../../../channels/settings.ts";
import { isInside, visibleEntries } from "../../../core/files.ts";
import { findViolation, withDefaults } from "../../../core/json-schema.ts";
import { type Fields, isRecord, listOf, valueAt } from "../../../core/values.ts";
import { DIST_DIR } from "../../../host/dist.ts";
import { entryPath, LOAD_PATHS, listAt } from "../../../plugins/install/entries.ts";
import { readPackage } from "../../../plugins/manifest.ts";
import type { PluginPackage } from "../../../plugins/package.ts";
import type { Plan } from "./plan.ts";
import { machineState, readJson, type Source } from "./source.ts";

const INSTALLS = ["plugins", "installs"];
const MANAGED_FOLDERS = ["extensions", "npm", "git"];

/** They have moved from the config to a file, and from there to the database. */
function installRecordsOf(source: Source): Record<string, Fields> {
  const places = [
    valueAt(source.config, INSTALLS),
    valueAt(readJson(path.join(source.dir, "plugins", "installs.json")), ["installRecords"]),
    valueAt(machineState(source, "plugins.installedIndex"), ["index", "installRecords"]),
  ];
  return Object.assign({}, ...places.filter(isRecord));
}

const packagesIn = (folder: string): PluginPackage[] =>
  visibleEntries(folder).flatMap(({ name }) => readPackage(path.join(folder, name), "global") ?? []);

const loadPathsOf = ({ source, relocation }: Plan): string[] =>
  listAt(source.config, LOAD_PATHS).map((written) => relocation.locate(written));

export function planPlugins(plan: Plan): void {
  const { source } = plan;
  plan.skipped.add(path.join(source.dir, "plugins", "installs.json"));
  plan.configChanges.push({ path: INSTALLS, value: undefined });

  const builtIn = packagesIn(path.join(DIST_DIR, "extensions"));
  const installed = Object.entries(installRecordsOf(source)).flatMap(
    ([id, record]) => planInstalled(plan, id, record, builtIn) ?? [],
  );
  const placed = [
    ...packagesIn(path.join(source.dir, "extensions")),
    ...loadPathsOf(plan).flatMap((dir) => readPackage(dir, "config") ?? packagesIn(dir)),
  ].filter(({ id }) => !installed.some((other) => other.id === id));
  for (const { id, rootDir } of placed)
    plan.carry("plugin", id, isInside(source.dir, rootDir) ? undefined : `still linked to ${rootDir}`);

  const own = [...installed, ...placed];
  for (const plugin of builtIn) if (!own.some(({ id }) => id === plugin.id)) dropForeignConfig(plan, plugin);
  listMissing(plan, [...own, ...builtIn]);
}

function planInstalled(plan: Plan, id: string, record: Fields, builtIn: PluginPackage[]): PluginPackage | undefined {
  const dir = plan.relocation.locate(String(record.installPath ?? path.join("extensions", id)));
  const isManaged = MANAGED_FOLDERS.some((folder) => isInside(path.join(plan.source.dir, folder), dir));
  const isLinked = loadPathsOf(plan).some((linked) => isInside(linked, dir));
  const plugin = isManaged && !isLinked ? readPackage(dir, "global") : undefined;
  if (!plugin) return undefined;
  if (builtIn.some(({ manifest }) => listOf(manifest.replaces).includes(record.resolvedName))) {
    plan.skipped.add(dir);
    plan.carry("plugin", id, "built in here");
    return undefined;
  }
  const origin = String(record.source);
  const spec = String(record.spec ?? record.sourcePath ?? id);
  const hasPrefix = ["npm", "clawhub"].includes(origin) && !spec.startsWith(`${origin}:`);
  const [around] = /^.*[\\/]node_modules(?=[\\/])/.exec(path.relative(plan.source.dir, dir)) ?? [];
  plan.skipped.add(dir);
  plan.plugins.push({
    id: plugin.id,
    dir,
    modulesDir: around && path.join(plan.source.dir, around),
    record: {
      source: origin,
      spec: hasPrefix ? `${origin}:${spec}` : plan.relocation.rewrite(spec),
      version: plugin.version,
      installedAt: String(record.installedAt ?? new Date().toISOString()),
      allowScripts: [],
      heldScripts: [],
    },
  });
  plan.carry("plugin", plugin.id, plugin.version);
  return plugin;
}

/** A built-in has the id of OpenClaw's and not all of its settings, and one that it refuses would keep it from loading. */
function dropForeignConfig(plan: Plan, { id, configSchema }: PluginPackage): void {
  const where = [...entryPath(id), "config"];
  const config = valueAt(plan.source.config, where);
  if (!configSchema || !isRecord(config)) return;
  for (const [key, value] of Object.entries(config)) {
    const isKnown = valueAt(configSchema, ["properties", key]) !== undefined;
    if (isKnown || !findViolation(configSchema, withDefaults(configSchema, { [key]: value }))) continue;
    plan.configChanges.push({ path: [...where, key], value: undefined });
    plan.leave("config", [...where, key].join("."), "The plugin that is built in here has no such setting.");
  }
}

function listMissing(plan: Plan, present: PluginPackage[]): void {
  const switchedOn = (...where: string[]): string[] =>
    Object.entries(valueAt(plan.source.config, where) ?? {})
      .filter(([, section]) => valueAt(section, ["enabled"]) !== false)
      .map(([id]) => id);
  const wanted = [...switchedOn("plugins", "entries"), ...switchedOn("channels")];
  const known = [...SHARED_CHANNEL_KEYS, ...present.flatMap(({ id, channels }) => [id, ...channels])];
  for (const id of new Set(wanted.filter((each) => !known.includes(each)))) {
    const why = "It is not in the folder, nor built in here. Its settings are kept for `pulseclaw plugins install`.";
    plan.leave("plugin", id, why);
    // OpenClaw writes entries for its own plugins unasked, and each would be warned of at every start.
    const entry = valueAt(plan.source.config, entryPath(id));
    if (isRecord(entry) && entry.enabled === undefined)
      plan.configChanges.push({ path: [...entryPath(id), "enabled"], value: false });
  }
}
