import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { type Paths, resolvePaths } from "../../config/paths.ts";
import { Problem } from "../../core/errors.ts";
import { Log, type LogEntry } from "../../core/log.ts";
import { type Fields, isRecord, valueAt } from "../../core/values.ts";
import { givenEntriesOf } from "../../dialects/given-entries.ts";
import type { Host } from "../../host/host.ts";
import { openHost } from "../../host/open.ts";
import { discoverPlugins } from "../../plugins/discover.ts";
import { readValidPackage } from "../../plugins/install/vet.ts";
import { pluginsOf } from "../../plugins/manager.ts";
import type { PluginPackage } from "../../plugins/package.ts";
import { recordOf } from "../../plugins/record.ts";
import { keepVariables } from "./variables.ts";

export interface PluginUnderTest {
  /** The plugin's folder, or the id of a built-in. By default the working folder, unless there is an `entry`. */
  plugin?: string | URL;
  /** The plugin's default export, as the test imported it. Module mocks and coverage then apply to its code. */
  entry?: object;
  /** The plugin's own config, which is checked against its schema. */
  pluginConfig?: Fields;
  /** The rest of `openclaw.json`. */
  config?: Fields;
  /** The folders of other plugins, or the ids of built-ins, to load beside it. */
  alongside?: (string | URL)[];
}

/** A host in this process with a state folder of its own, which is set to load one plugin and nothing unasked. */
export interface Stage {
  host: Host;
  plugin: PluginPackage;
  logs: LogEntry[];
  /** Throws unless every plugin that was asked for is running. */
  demandLoaded(): void;
  close(): Promise<void>;
}

export async function openStage(options: PluginUnderTest, defaults: Fields = {}): Promise<Stage> {
  const paths = resolvePaths({ OPENCLAW_STATE_DIR: realpathSync(mkdtempSync(path.join(tmpdir(), "pulseclaw-"))) });
  const restoreVariables = keepVariables();
  function clear(): void {
    rmSync(paths.stateDir, { recursive: true, force: true, maxRetries: 3 });
    restoreVariables();
  }

  try {
    const [plugin, ...others] = configure(paths, options, defaults);
    const [log, logs] = [new Log(), [] as LogEntry[]];
    log.level = "debug";
    log.addSink((entry) => logs.push(entry));
    const host = await openHost(paths, log);
    return {
      host,
      plugin,
      logs,
      demandLoaded() {
        for (const { id } of [plugin, ...others]) demandLoaded(host, id);
      },
      async close() {
        await pluginsOf(host).close();
        await host.scope.close();
        clear();
      },
    };
  } catch (error) {
    clear();
    throw error;
  }
}

/** Writes the config, and returns the plugins that it switches on, with the one under test first. */
function configure(paths: Paths, options: PluginUnderTest, defaults: Fields): [PluginPackage, ...PluginPackage[]] {
  const { entry, pluginConfig, alongside = [] } = options;
  const builtIns = discoverPlugins(paths, {}).plugins;
  const find = (place: string | URL): PluginPackage =>
    builtIns.find(({ id }) => id === place) ??
    readValidPackage(path.resolve(place instanceof URL ? fileURLToPath(place) : place), "config");
  const plugin = find(options.plugin ?? (entry ? folderFor(entry, paths) : "."));
  if (entry) giveEntry(paths, plugin, entry);

  const wanted: [PluginPackage, ...PluginPackage[]] = [plugin, ...alongside.map(find)];
  const slotOf = (kind: string): string | undefined => wanted.find(({ kinds }) => kinds.includes(kind))?.id;
  const plugins = {
    load: { paths: wanted.filter(({ origin }) => origin !== "bundled").map(({ rootDir }) => rootDir) },
    // A vendor's key in the environment would otherwise switch its plugin on, and a test could reach the real service.
    deny: builtIns.map(({ id }) => id).filter((id) => !wanted.some((each) => each.id === id)),
    slots: { memory: slotOf("memory"), contextEngine: slotOf("context-engine") },
    entries: {
      ...Object.fromEntries(wanted.map(({ id }) => [id, { enabled: true }])),
      [plugin.id]: { enabled: true, config: pluginConfig },
    },
  };
  writeFileSync(paths.configFile, JSON.stringify(laidOver({ ...defaults, plugins }, options.config)));
  return wanted;
}

function laidOver(base: unknown, top: unknown): unknown {
  if (!isRecord(base) || !isRecord(top)) return top ?? base;
  const keys = Object.keys({ ...base, ...top });
  return Object.fromEntries(keys.map((key) => [key, laidOver(base[key], top[key])]));
}

/** An entry that has no folder gets one, with a manifest made from what the entry says of itself. */
function folderFor(entry: object, { stateDir }: Paths): string {
  const folder = path.join(stateDir, "under-test");
  const { id = "under-test", kind } = entry as Fields;
  const manifest = { id, kind, channels: [valueAt(entry, ["channelPlugin", "id"]) ?? []].flat() };
  mkdirSync(folder);
  writeFileSync(path.join(folder, "openclaw.plugin.json"), JSON.stringify(manifest));
  writeFileSync(path.join(folder, "index.js"), "");
  return folder;
}

function giveEntry(paths: Paths, { id, permissions, entryFiles }: PluginPackage, entry: object): void {
  const [file] = entryFiles;
  if (file && !permissions) return void givenEntriesOf(paths).set(file, entry);
  const why = file ? "declares permissions, so it runs in a process of its own" : "has no entry file";
  throw new Problem("UNSUPPORTED", `Plugin "${id}" ${why}`, {
    fix: "Leave `entry` out, and it loads from its folder.",
  });
}

function demandLoaded(host: Host, id: string): void {
  const { status, error, disabledReason } = recordOf(pluginsOf(host).find(id));
  if (status !== "loaded")
    throw new Problem("PLUGIN_FAILED", `Plugin "${id}" did not load: ${error ?? disabledReason}`);
}
