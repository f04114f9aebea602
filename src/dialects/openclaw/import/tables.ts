import { constants, copyFileSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { messageOf, Problem } from "../../../core/errors.ts";
import type { Fields } from "../../../core/values.ts";

/** A table that the database lacks is empty, and so is every table of a file that does not exist. */
export interface Tables {
  /** All rows, or those that have these values. */
  rows(table: string, where?: Record<string, string>): Fields[];
  count(table: string): number;
}

/** Reads copies of databases, because even a reader of SQLite writes files beside the original. */
export function withDatabases<T>(work: (tablesOf: (file: string) => Tables) => T): T {
  const scratchDir = mkdtempSync(path.join(tmpdir(), "pulseclaw-import-"));
  const connections = new Map<string, InstanceType<typeof DatabaseSync>>();

  function connect(file: string): InstanceType<typeof DatabaseSync> {
    const copy = path.join(scratchDir, String(connections.size));
    for (const ending of ["", "-wal"].filter((each) => existsSync(file + each)))
      copyFileSync(file + ending, copy + ending, constants.COPYFILE_FICLONE);
    const connection = new DatabaseSync(copy);
    connections.set(file, connection);
    return connection;
  }

  function select(file: string, what: string, table: string, where: Record<string, string> = {}): Fields[] {
    try {
      const connection = connections.get(file) ?? connect(file);
      if (!connection.prepare("SELECT 1 FROM sqlite_master WHERE name = ?").get(table)) return [];
      const conditions = ["TRUE", ...Object.keys(where).map((column) => `${column} = ?`)].join(" AND ");
      return connection.prepare(`SELECT ${what} FROM ${table} WHERE ${conditions}`).all(...Object.values(where));
    } catch (cause) {
      throw new Problem("STORE_FAILED", `${file} cannot be read: ${messageOf(cause)}`, {
        fix: "Stop OpenClaw and try again. Nothing was imported.",
        cause,
      });
    }
  }

  try {
    return work((file) => ({
      rows: (table, where) => select(file, "*", table, where),
      count: (table) => Number(select(file, "COUNT(*) AS total", table)[0]?.total ?? 0),
    }));
  } finally {
    for (const connection of connections.values()) connection.close();
    rmSync(scratchDir, { recursive: true, force: true });
  }
}
