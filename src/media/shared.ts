import { existsSync } from "node:fs";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { isInside } from "../core/files.ts";
import { randomId } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { type Query, sql } from "../store/database.ts";
import { mediaDirOf } from "./store.ts";

export async function storingFile(file: string): Promise<Query> {
  return sql`
    INSERT INTO media VALUES (${file}, ${await readFile(file)}, ${Date.now()})
    ON CONFLICT (path) DO UPDATE SET bytes = excluded.bytes, created_at = excluded.created_at`;
}

/** Puts a file where every gateway can get it, if there may be others. A URL needs no help. */
export async function shareFile({ cluster, db }: Host, file: string): Promise<void> {
  if (cluster.isShared && path.isAbsolute(file) && existsSync(file)) await db.run(await storingFile(file));
}

/** Where a shared file is on this machine. It is brought here if need be, and keeps its name. */
export async function localCopy({ cluster, db, paths }: Host, file: string): Promise<string> {
  // Outside the media folder, where names are unique, one path may be another file on each machine.
  if (existsSync(file) && (!cluster.isShared || isInside(mediaDirOf(paths), file))) return file;
  const row = await db.first<{ bytes: Uint8Array }>(sql`SELECT bytes FROM media WHERE path = ${file}`);
  if (!row || (await readFile(file).catch(() => undefined))?.equals(row.bytes)) return file;
  const copy = path.join(mediaDirOf(paths), "shared", randomId(), path.basename(file));
  await mkdir(path.dirname(copy), { recursive: true, mode: 0o700 });
  await writeFile(copy, row.bytes, { mode: 0o600 });
  return copy;
}
