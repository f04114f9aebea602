import { existsSync, readdirSync, realpathSync, renameSync } from "node:fs";
import { copyFile, mkdir, readFile, rm, symlink } from "node:fs/promises";
import path from "node:path";
import { extract } from "tar";
import * as v from "valibot";
import { LiveConfig } from "../config/live-config.ts";
import type { Paths } from "../config/paths.ts";
import { messageOf, Problem } from "../core/errors.ts";
import { isInside } from "../core/files.ts";
import type { Log } from "../core/log.ts";
import { SETTINGS } from "../host/settings.ts";
import { isState, type Manifest, PARTS } from "./backup.ts";
import { type Move, pointConfigAt } from "./move.ts";
import { sqliteFileOf } from "./open.ts";
import { clearWay, newReplacedFolder, placeOf, urlOfTarget } from "./place.ts";
import { whileStopped } from "./scratch.ts";
import { storageUrl } from "./settings.ts";
import { inspect, prepare } from "./snapshot.ts";

const ManifestSchema = v.object({ version: v.string(), stateDir: v.string(), links: v.record(v.string(), v.string()) });

export interface RestoreOptions {
  /** In place of the database that the backup's config names. */
  to?: string;
  force?: boolean;
}

/** Nothing is touched until the whole archive has been read and checked, and nothing that it replaces is deleted. */
export function restoreBackup(
  paths: Paths,
  log: Log,
  file: string,
  { to, force = false }: RestoreOptions,
): Promise<Move> {
  return whileStopped(paths, async (scratch) => {
    const [state, store] = [path.join(scratch, PARTS.state), path.join(scratch, PARTS.store)];
    await unpack(file, scratch, paths);
    const savedConfig = path.join(state, PARTS.config);
    const url = to
      ? urlOfTarget(to)
      : storageUrl(new LiveConfig({ stateDir: state, configFile: savedConfig }, SETTINGS, log).current);
    const place = await placeOf(paths, url);

    const present = readdirSync(paths.stateDir).filter(isState);
    const isInUse = present.length > 0 || existsSync(paths.configFile) || existsSync(sqliteFileOf(paths));
    if (isInUse && !force) {
      throw new Problem("CONFLICT", `The state folder ${paths.stateDir} or its config is in use`, {
        fix: "Add --force to move what is there aside, or set OPENCLAW_STATE_DIR to an empty folder.",
      });
    }
    // A SQLite file is moved aside unread, since it may be the damage that this restore is to mend.
    let replaced = url ? await clearWay(paths, place, scratch, force) : undefined;
    let rows = url ? await place.load(store) : undefined;
    if (isInUse) {
      replaced ??= newReplacedFolder(paths);
      await moveAside(paths, replaced);
    }
    rows ??= await place.load(store);

    if (existsSync(savedConfig)) {
      await mkdir(path.dirname(paths.configFile), { recursive: true, mode: 0o700 });
      await copyFile(savedConfig, paths.configFile);
      await rm(savedConfig);
    }
    for (const name of readdirSync(state)) renameSync(path.join(state, name), path.join(paths.stateDir, name));
    if (to) await pointConfigAt(new LiveConfig(paths, SETTINGS, log), place);
    return { from: file, to: place.name, rows, replaced };
  });
}

async function moveAside(paths: Paths, folder: string): Promise<void> {
  if (existsSync(paths.configFile)) await copyFile(paths.configFile, path.join(folder, PARTS.config));
  for (const name of readdirSync(paths.stateDir)) {
    const entry = path.join(paths.stateDir, name);
    if (isState(name) || entry.startsWith(sqliteFileOf(paths))) renameSync(entry, path.join(folder, name));
  }
}

async function unpack(file: string, scratch: string, paths: Paths): Promise<void> {
  try {
    const filter = (_path: string, entry: object): boolean =>
      "type" in entry && /^(File|Directory)$/.test(`${entry.type}`);
    await extract({ file, cwd: scratch, strict: true, preserveOwner: false, filter });
    const missing = [PARTS.manifest, PARTS.store, PARTS.state].find((part) => !existsSync(path.join(scratch, part)));
    if (missing) throw new Error(`it has no ${missing}`);
    const manifest = v.parse(ManifestSchema, JSON.parse(await readFile(path.join(scratch, PARTS.manifest), "utf8")));
    await prepare(path.join(scratch, PARTS.store));
    await inspect(path.join(scratch, PARTS.store));
    await makeLinks(manifest, realpathSync(path.join(scratch, PARTS.state)), paths);
  } catch (cause) {
    throw new Problem("BAD_INPUT", `${file} cannot be restored: ${messageOf(cause)}`, {
      fix: 'Nothing was changed. Give a whole archive from "pulseclaw backup create".',
      cause,
    });
  }
}

/** A link into the old state folder leads to the same place in the new one. */
async function makeLinks({ links, stateDir: old }: Manifest, state: string, { stateDir }: Paths): Promise<void> {
  for (const [name, target] of Object.entries(links)) {
    const link = path.join(state, name);
    if (!isInside(state, realpathSync(path.dirname(link)))) throw new Error(`its link ${name} lies outside it`);
    const isOwn = path.isAbsolute(target) && isInside(old, target);
    await symlink(isOwn ? path.join(stateDir, path.relative(old, target)) : target, link);
  }
}
