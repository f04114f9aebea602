// A snapshot is a whole store as one SQLite file, whichever database it came from. Backups and moves both go through one.
import { chmodSync } from "node:fs";
import { DatabaseSync, type DatabaseSyncInstance } from "@photostructure/sqlite";
import { Problem } from "../core/errors.ts";
import { MIGRATIONS } from "../host/migrations.ts";
import type { Migration, SqlValue } from "../store/database.ts";
import { openSqlite } from "../store/sqlite.ts";
import { fromStored, toStored } from "../store/text.ts";
import { columnsOf, type RowCounts, type Side, type Table } from "./copy.ts";

const BUSY_TIMEOUT_MS = 5000;

/** Makes the file if need be, and brings it to this release's schema, or as far as `steps` go. */
export const prepare = (file: string, steps: Migration[] = MIGRATIONS): Promise<void> =>
  openSqlite(file, steps).close();

/** Copies any SQLite file as it is at one moment, while others go on writing to it. */
export function copySqliteFile(from: string, to: string): void {
  const source = new DatabaseSync(from, { timeout: BUSY_TIMEOUT_MS });
  try {
    source.prepare("VACUUM INTO ?").run(to);
    chmodSync(to, 0o600);
  } finally {
    source.close();
  }
}

/** Runs `work` on a snapshot, in one transaction. The tables come in the order of their making, parents first. */
export async function withSnapshot<T>(file: string, work: (side: Side, tables: Table[]) => Promise<T>): Promise<T> {
  return withConnection(file, async (connection) => {
    const side: Side = {
      *read(table) {
        for (const row of connection.prepare(`SELECT ${columnsOf(table)} FROM ${table.name}`).iterate())
          yield (Object.values(row) as SqlValue[]).map(fromStored);
      },
      async write(table, rows) {
        const marks = table.columns.map(() => "?");
        const insert = connection.prepare(`INSERT INTO ${table.name} (${columnsOf(table)}) VALUES (${marks})`);
        for (const row of rows) insert.run(...row.map(toStored));
      },
    };
    connection.exec("BEGIN");
    const result = await work(side, tablesOf(connection));
    connection.exec("COMMIT");
    return result;
  });
}

/** Checks that a snapshot is whole, and counts its rows. */
export function inspect(file: string): Promise<RowCounts> {
  return withConnection(file, async (connection) => {
    const firstValue = (query: string): unknown => Object.values(connection.prepare(query).get())[0];
    const verdict = firstValue("PRAGMA integrity_check(1)");
    if (verdict !== "ok") throw new Problem("STORE_FAILED", `The store is damaged: ${verdict}.`);
    return Object.fromEntries(
      tablesOf(connection).map(({ name }) => [name, Number(firstValue(`SELECT COUNT(*) FROM ${name}`))]),
    );
  });
}

async function withConnection<T>(file: string, work: (connection: DatabaseSyncInstance) => Promise<T>): Promise<T> {
  const connection = new DatabaseSync(file);
  try {
    const result = await work(connection);
    // Only the main file is passed on, and closing does not empty the log into it while a prepared statement lives.
    if (connection.prepare("PRAGMA wal_checkpoint(TRUNCATE)").get().busy) throw new Error(`${file} is in use`);
    return result;
  } finally {
    connection.close();
  }
}

function tablesOf(connection: DatabaseSyncInstance): Table[] {
  const namesIn = (query: string): string[] =>
    (connection.prepare(query).all() as { name: string }[]).map(({ name }) => name);
  return namesIn("SELECT name FROM sqlite_master WHERE type = 'table' ORDER BY rowid")
    .filter((name) => name !== "migrations" && !name.startsWith("sqlite_"))
    .map((name) => ({ name, columns: namesIn(`PRAGMA table_info(${name})`) }));
}
