import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import path from "node:path";
import type { Paths } from "../config/paths.ts";
import { Problem } from "../core/errors.ts";
import type { RowCounts } from "./copy.ts";
import { sqliteFileOf } from "./open.ts";
import { isPostgresUrl, URL_FORM } from "./settings.ts";
import { copySqliteFile, inspect, prepare } from "./snapshot.ts";

/** A database that a store can be in. */
export interface Place {
  name: string;
  /** Absent for the state folder's SQLite file. */
  url?: string;
  /** Refuses if gateways work on it. Those of this state folder are found by its lock. */
  requireIdle(): Promise<void>;
  save(snapshot: string): Promise<void>;
  /** Replaces what it holds, and uses the snapshot up. */
  load(snapshot: string): Promise<RowCounts>;
}

export const REPLACED_FOLDER = "replaced";

export const timeStamp = (): string => new Date().toISOString().replaceAll(":", "-");

/** A new folder for what a move or a restore would otherwise destroy. */
export function newReplacedFolder({ stateDir }: Paths): string {
  const folder = path.join(stateDir, REPLACED_FOLDER, timeStamp());
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  return folder;
}

/** The value of `storage.url` that `--to` stands for. */
export function urlOfTarget(target: string): string | undefined {
  if (/^sqlite(:\/*)?$/i.test(target.trim())) return undefined;
  if (isPostgresUrl(target.trim())) return target.trim();
  throw new Problem("BAD_INPUT", "--to names no database", {
    fix: `Give "sqlite" for the file in the state folder, or ${URL_FORM}.`,
  });
}

export async function placeOf(paths: Paths, url: string | undefined): Promise<Place> {
  if (!url) return sqlitePlace(sqliteFileOf(paths));
  const [{ nameOf }, { download, requireNoGateways, upload }] = await Promise.all([
    import("../store/postgres.ts"),
    import("./postgres.ts"),
  ]);
  return {
    name: nameOf(url),
    url,
    requireIdle: () => requireNoGateways(url),
    save: async (snapshot) => void (await download(url, snapshot)),
    load: (snapshot) => upload(snapshot, url),
  };
}

function sqlitePlace(file: string): Place {
  return {
    name: file,
    requireIdle: async () => {},
    save: async (snapshot) => (existsSync(file) ? copySqliteFile(file, snapshot) : prepare(snapshot)),
    async load(snapshot) {
      await prepare(snapshot);
      const counts = await inspect(snapshot);
      for (const side of ["-wal", "-shm"]) rmSync(file + side, { force: true });
      renameSync(snapshot, file);
      return counts;
    },
  };
}

/** Readies a place for `load`. If it holds anything, that takes `force`, and a copy is kept in the folder returned. */
export async function clearWay(
  paths: Paths,
  place: Place,
  scratch: string,
  force: boolean,
): Promise<string | undefined> {
  await place.requireIdle();
  const former = path.join(scratch, "former.db");
  await place.save(former);
  if (Object.values(await inspect(former)).every((rows) => rows === 0)) return undefined;
  if (!force) {
    throw new Problem("CONFLICT", `${place.name} already holds a store`, {
      fix: "Add --force to replace it. A copy is then kept in the state folder.",
    });
  }
  const folder = newReplacedFolder(paths);
  renameSync(former, path.join(folder, "store.db"));
  return folder;
}
