import { closeSync, fdatasync, mkdirSync, openSync } from "node:fs";
import path from "node:path";
import { promisify } from "node:util";
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from "@photostructure/sqlite";
import { isProblem, messageOf, Problem } from "../core/errors.ts";
import { memoize } from "../core/values.ts";
import type { Database, Migration, Query } from "./database.ts";
import { inUseByOlder, MIGRATIONS_TABLE, pendingSteps } from "./schema.ts";
import { fromStored, toStored } from "./text.ts";

const BUSY_TIMEOUT_MS = 5000;

/** `isInUse` is asked before an upgrade, and forbids it. */
export function openSqlite(file: string, migrations: readonly Migration[], isInUse?: () => boolean): Database {
  try {
    mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    // Conversations are private, and SQLite gives its side files the mode of this one.
    closeSync(openSync(file, "a", 0o600));
    const connection = new DatabaseSync(file, { timeout: BUSY_TIMEOUT_MS });
    migrate(connection, file, migrations, isInUse);
    return new SqliteDatabase(connection, file);
  } catch (error) {
    if (isProblem(error)) throw error;
    throw new Problem("STORE_FAILED", `Cannot open the store ${file}: ${messageOf(error)}`, {
      fix: "Check that the disk has room and that you may write there. If the file is damaged, restore it from a backup.",
      cause: error,
    });
  }
}

function stepsAhead(connection: DatabaseSyncInstance, file: string, migrations: readonly Migration[]): Migration[] {
  const isNew = !connection.prepare("SELECT 1 FROM sqlite_master WHERE name = 'migrations'").get();
  const rows = isNew ? [] : (connection.prepare("SELECT name FROM migrations").all() as { name: string }[]);
  return pendingSteps(file, rows, migrations);
}

function migrate(
  connection: DatabaseSyncInstance,
  file: string,
  migrations: readonly Migration[],
  isInUse?: () => boolean,
): void {
  const pending = (): Migration[] => stepsAhead(connection, file, migrations);
  const isBehind = pending().length > 0;
  connection.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
  if (!isBehind) return;
  inTransaction(connection, () => {
    connection.exec(MIGRATIONS_TABLE);
    // Asked again under the write lock, in case another process has just done the work.
    const steps = pending();
    if (steps.length > 0 && isInUse?.()) throw inUseByOlder(file);
    for (const { name, statements } of steps) {
      connection.exec(statements({ serialKey: "INTEGER PRIMARY KEY AUTOINCREMENT" }));
      connection.prepare("INSERT INTO migrations VALUES (?, ?)").run(name, Date.now());
    }
  });
}

function inTransaction<T>(connection: DatabaseSyncInstance, work: () => T): T {
  connection.exec("BEGIN IMMEDIATE");
  try {
    const result = work();
    connection.exec("COMMIT");
    return result;
  } finally {
    if (connection.isTransaction) connection.exec("ROLLBACK");
  }
}

class SqliteDatabase implements Database {
  readonly #connection: DatabaseSyncInstance;
  readonly #file: string;
  readonly #prepare: (parts: TemplateStringsArray) => StatementSyncInstance;
  #writeAheadLog?: number;

  constructor(connection: DatabaseSyncInstance, file: string) {
    this.#connection = connection;
    this.#file = file;
    this.#prepare = memoize((parts) => connection.prepare(parts.join("?")));
  }

  async all<Row>(query: Query): Promise<Row[]> {
    return this.allNow(query);
  }

  allNow<Row>({ parts, values }: Query): Row[] {
    const rows = this.#prepare(parts).all(...values.map(toStored));
    for (const row of rows) for (const column in row) row[column] = fromStored(row[column]);
    return rows as Row[];
  }

  async first<Row>(query: Query): Promise<Row | undefined> {
    // Reading every row ends the statement, which is what commits a write with RETURNING.
    return (await this.all<Row>(query))[0];
  }

  async run(query: Query): Promise<number> {
    return this.#change(query);
  }

  async batch(queries: Query[]): Promise<number[]> {
    return inTransaction(this.#connection, () => queries.map((query) => this.#change(query)));
  }

  /** Syncs the write-ahead log off the main thread, where `synchronous = FULL` would stall it on every commit. */
  async flush(): Promise<void> {
    this.#writeAheadLog ??= openSync(`${this.#file}-wal`, "r+");
    await promisify(fdatasync)(this.#writeAheadLog);
  }

  async close(): Promise<void> {
    if (this.#writeAheadLog !== undefined) closeSync(this.#writeAheadLog);
    this.#connection.close();
  }

  #change({ parts, values }: Query): number {
    return Number(this.#prepare(parts).run(...values.map(toStored)).changes);
  }
}
