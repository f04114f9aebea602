import { existsSync, statSync } from "node:fs";
import { copyFile, mkdir, readdir, readlink, rename, writeFile } from "node:fs/promises";
import path from "node:path";
import { create } from "tar";
import { listAgents, workspaceDirOf } from "../agent/agents.ts";
import type { LiveConfig } from "../config/live-config.ts";
import { type Paths, resolveUserPath } from "../config/paths.ts";
import type { Config } from "../config/setting.ts";
import { Problem, systemCodeOf } from "../core/errors.ts";
import { isInside, realPathOf } from "../core/files.ts";
import { VERSION } from "../host/versions.ts";
import { pluginSettings } from "../plugins/settings.ts";
import type { RowCounts } from "./copy.ts";
import { LOCK_FILE } from "./folder-lock.ts";
import { placeOf, REPLACED_FOLDER, timeStamp } from "./place.ts";
import { SCRATCH_PREFIX, withScratch } from "./scratch.ts";
import { storageUrl } from "./settings.ts";
import { copySqliteFile, inspect } from "./snapshot.ts";

/** What an archive holds. `config` lies in `state`, wherever the config file was. */
export const PARTS = { manifest: "pulseclaw-backup.json", store: "store.db", state: "state", config: "openclaw.json" };

export interface Manifest {
  version: string;
  stateDir: string;
  /** Kept here and not in the archive, so that unpacking never writes through one. */
  links: Record<string, string>;
}

export interface Backup {
  file: string;
  bytes: number;
  rows: RowCounts;
  /** What the gateway uses from outside the state folder, which the archive does not hold. */
  leftOut: string[];
}

const NAME_PREFIX = "pulseclaw-backup-";
const NOT_STATE = new Set([LOCK_FILE, REPLACED_FOLDER, "gateway.json", "logs", "cache"]);

/** Whether an entry at the top of the state folder is backed up as a file. The store is saved in its own way. */
export const isState = (name: string): boolean =>
  !NOT_STATE.has(name) && ![SCRATCH_PREFIX, NAME_PREFIX, "pulseclaw.db"].some((prefix) => name.startsWith(prefix));

/** Writes the store, the config and the state folder to one archive. Gateways may go on running. */
export async function createBackup(
  paths: Paths,
  { current: config, files }: LiveConfig,
  output: string,
): Promise<Backup> {
  const isFolder = statSync(output, { throwIfNoEntry: false })?.isDirectory() ?? path.extname(output) === "";
  const file = isFolder ? path.join(output, `${NAME_PREFIX}${timeStamp()}.tar.gz`) : output;
  if (existsSync(file)) throw new Problem("CONFLICT", `${file} exists`, { fix: "Choose another name with --output." });

  return withScratch(path.dirname(file), async (scratch) => {
    const [store, state] = [path.join(scratch, PARTS.store), path.join(scratch, PARTS.state)];
    // The store goes first, so that every file which it mentions has been written.
    await (await placeOf(paths, storageUrl(config))).save(store);
    const rows = await inspect(store);
    const manifest: Manifest = { version: VERSION, stateDir: paths.stateDir, links: {} };
    await copyState(manifest, state, "");
    if (existsSync(paths.configFile)) {
      await copyFile(paths.configFile, path.join(state, PARTS.config));
      delete manifest.links[PARTS.config];
    }
    await writeFile(path.join(scratch, PARTS.manifest), JSON.stringify(manifest));
    const archive = path.join(scratch, "archive");
    const options = { file: archive, cwd: scratch, gzip: true, strict: true, mode: 0o600 };
    await create(options, [PARTS.manifest, PARTS.store, PARTS.state]);
    await rename(archive, file);
    return { file, bytes: statSync(file).size, rows, leftOut: placesOutside(paths, config, files) };
  });
}

function placesOutside(paths: Paths, config: Config, configFiles: readonly string[]): string[] {
  const workspaces = listAgents(config).map(({ id }) => workspaceDirOf(paths, config, id));
  const plugins = pluginSettings(config).load.paths.map((dir) => resolveUserPath(dir, paths.stateDir));
  const places = [...workspaces, ...plugins, ...configFiles.filter((file) => file !== paths.configFile)];
  const stateDir = realPathOf(paths.stateDir);
  return [...new Set(places.map(realPathOf))].filter((place) => existsSync(place) && !isInside(stateDir, place));
}

async function copyState(manifest: Manifest, target: string, folder: string): Promise<void> {
  const source = path.join(manifest.stateDir, folder);
  await mkdir(path.join(target, folder), { mode: 0o700 });
  for (const entry of existsSync(source) ? await readdir(source, { withFileTypes: true }) : []) {
    const name = path.join(folder, entry.name);
    const [from, to] = [path.join(source, entry.name), path.join(target, name)];
    if ((!folder && !isState(name)) || from === path.dirname(target)) continue;
    try {
      if (entry.isSymbolicLink()) manifest.links[name] = await readlink(from);
      else if (entry.isDirectory()) await copyState(manifest, target, name);
      else if (entry.isFile()) await copyOne(from, to);
    } catch (error) {
      // A running gateway removes its temporary files.
      if (systemCodeOf(error) !== "ENOENT") throw error;
    }
  }
}

/** A plugin's own SQLite file that is in use has part of its data in a file beside it. */
async function copyOne(from: string, to: string): Promise<void> {
  if (/-(wal|shm)$/.test(from) && existsSync(`${from.slice(0, -"-wal".length)}-shm`)) return;
  if (existsSync(`${from}-shm`)) copySqliteFile(from, to);
  else await copyFile(from, to);
}
