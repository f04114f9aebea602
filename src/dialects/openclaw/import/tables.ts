import { constants, copyFileSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { messageOf, Problem } from "../../../core/errors.ts";
import type { Fields } from "../../../core/values.ts";

/** A table that the database lacks is empty. */
export interface Tables {
  rows(table: string): Fields[];
  count(table: string): number;
}

/** Reads a copy of the database, because even a reader of SQLite writes files beside the original. */
export function withTables<T>(file: string, work: (tables: Tables) => T): T {
  if (!existsSync(file)) return work({ rows: () => [], count: () => 0 });
  const scratchDir = mkdtempSync(path.join(tmpdir(), "pulseclaw-import-"));
  try {
    const copy = path.join(scratchDir, "copy");
    for (const ending of ["", "-wal"].filter((each) => existsSync(file + each)))
      copyFileSync(file + ending, copy + ending, constants.COPYFILE_FICLONE);
    const connection = new DatabaseSync(copy);
    const select = (what: string, table: string): Fields[] => {
      try {
        const isThere = connection.prepare("SELECT 1 FROM sqlite_master WHERE name = ?").get(table);
        return isThere ? (connection.prepare(`SELECT ${what} FROM ${table}`).all() as Fields[]) : [];
      } catch (cause) {
        throw new Problem("STORE_FAILED", `${file} cannot be read: ${messageOf(cause)}`, {
          fix: "Stop OpenClaw and try again. Nothing was imported.",
          cause,
        });
      }
    };
    try {
      return work({
        rows: (table) => select("*", table),
        count: (table) => Number(select("COUNT(*) AS total", table)[0]?.total ?? 0),
      });
    } finally {
      connection.close();
    }
  } finally {
    rmSync(scratchDir, { recursive: true, force: true });
  }
}
