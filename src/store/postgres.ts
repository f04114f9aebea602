import pg from "pg";
import { isProblem, messageOf, Problem } from "../core/errors.ts";
import { memoize } from "../core/values.ts";
import { type Database, type Migration, type Query, sql } from "./database.ts";
import { MIGRATIONS_TABLE, pendingSteps } from "./schema.ts";
import { fromStored, toStored } from "./text.ts";

/** The server ends a connection that holds locks and has been silent this long. */
export const SILENCE_MS = 8000;
const CONNECT_TIMEOUT_MS = 10_000;
/** The first release with `idle_session_timeout`. */
const OLDEST_SERVER = 14;

/** The SQLSTATE `program_limit_exceeded`, which a key that is too long for an index gets. */
const PAST_A_LIMIT = "54000";

const PASSWORD_FIX = "Give the right user and password in the URL, or set PGPASSWORD.";
/** By SQLSTATE. */
const FIXES: Record<string, string> = {
  "28P01": PASSWORD_FIX,
  "3D000": "Make it first, with: createdb --owner USER DATABASE",
  "42501": "Make that user the database's owner, or grant it CREATE on the database.",
};

/** Lends a connection to `work` alone. */
export type Borrow = <T>(work: (client: pg.ClientBase) => Promise<T>) => Promise<T>;

const types = new pg.TypeOverrides();
types.setTypeParser(pg.types.builtins.INT8, Number);
types.setTypeParser(pg.types.builtins.NUMERIC, Number);
types.setTypeParser(pg.types.builtins.TEXT, fromStored);

/** The database without its credentials, for messages. */
export function nameOf(url: string): string {
  const { host, pathname } = new URL(url);
  return `postgres://${host}${pathname}`;
}

export function connectionConfig(url: string, settings: Record<string, number> = {}): pg.ClientConfig {
  const full = new URL(url);
  const own = Object.entries({ search_path: "pulseclaw", ...settings }).map(([name, value]) => `-c ${name}=${value}`);
  full.searchParams.set("options", [full.searchParams.get("options") ?? "", ...own].join(" ").trim());
  return {
    connectionString: full.href,
    fallback_application_name: "pulseclaw",
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    types,
  };
}

export function storeFailure(url: string, cause: unknown): Problem {
  if (isProblem(cause)) return cause;
  if (cause instanceof pg.DatabaseError && cause.code === PAST_A_LIMIT) {
    return new Problem("BAD_INPUT", `PostgreSQL cannot store this: ${cause.message}`, {
      fix: "Use a shorter key.",
      cause,
    });
  }
  const { code = "" } = cause as NodeJS.ErrnoException;
  // The driver has no code for this, and words it as a fault of its own.
  if (messageOf(cause).includes("client password must be")) {
    return new Problem("STORE_FAILED", `The store ${nameOf(url)} asks for a password`, { fix: PASSWORD_FIX, cause });
  }
  // A refused connection to a name with several addresses has only a code.
  return new Problem("STORE_FAILED", `The store ${nameOf(url)} failed: ${messageOf(cause) || code}`, {
    fix: FIXES[code] ?? "Check that PostgreSQL is running and has room, and that storage.url is right.",
    cause,
  });
}

let statementCount = 0;
const statementOf = memoize((parts: TemplateStringsArray) => ({
  name: `s${++statementCount}`,
  text: parts.reduce((text, part, index) => `${text}$${index}${part}`),
}));

export function ask(client: pg.ClientBase, { parts, values }: Query): Promise<pg.QueryResult> {
  return client.query({ ...statementOf(parts), values: values.map(toStored) });
}

export async function inTransaction<T>(client: pg.ClientBase, work: () => Promise<T>): Promise<T> {
  await client.query("BEGIN");
  try {
    const result = await work();
    await client.query("COMMIT");
    return result;
  } catch (error) {
    // If this fails too the connection is gone, and the server has rolled back.
    await client.query("ROLLBACK").catch(() => {});
    throw error;
  }
}

export async function withClient<T>(config: pg.ClientConfig, work: (client: pg.Client) => Promise<T>): Promise<T> {
  // The query in flight reports the same error.
  const client = new pg.Client(config).on("error", () => {});
  try {
    await client.connect();
    return await work(client);
  } finally {
    await client.end();
  }
}

/** The steps that the store has yet to take. */
export async function stepsAhead(
  client: pg.ClientBase,
  url: string,
  migrations: readonly Migration[],
): Promise<Migration[]> {
  const applied = (await hasTable(client, "migrations"))
    ? (await client.query("SELECT name FROM migrations")).rows
    : [];
  return pendingSteps(nameOf(url), applied, migrations);
}

export async function hasTable(client: pg.ClientBase, name: string): Promise<boolean> {
  const found = await client.query("SELECT FROM pg_tables WHERE schemaname = 'pulseclaw' AND tablename = $1", [name]);
  return found.rows.length > 0;
}

/** Brings the schema up to date. Of gateways that start together, one does the work while the others wait. */
export async function migrate(client: pg.ClientBase, url: string, migrations: readonly Migration[]): Promise<void> {
  const pending = (): Promise<Migration[]> => stepsAhead(client, url, migrations);
  if ((await pending()).length === 0) return;
  const version = Number.parseInt((await client.query("SHOW server_version")).rows[0].server_version, 10);
  if (version < OLDEST_SERVER) {
    throw new Problem("UNSUPPORTED", `${nameOf(url)} is PostgreSQL ${version}`, {
      fix: `Use ${OLDEST_SERVER} or newer.`,
    });
  }
  await inTransaction(client, async () => {
    await client.query("SELECT pg_advisory_xact_lock(hashtextextended('migrations', 0))");
    const steps = await pending();
    // Even `IF NOT EXISTS` needs the right to make schemas, which a user who was given one may lack.
    const schemas = await client.query("SELECT FROM pg_namespace WHERE nspname = 'pulseclaw'");
    if (!schemas.rowCount) await client.query("CREATE SCHEMA pulseclaw");
    await client.query(MIGRATIONS_TABLE);
    for (const { name, statements } of steps) {
      await client.query(statements({ serialKey: "BIGINT GENERATED BY DEFAULT AS IDENTITY PRIMARY KEY" }));
      await ask(client, sql`INSERT INTO migrations VALUES (${name}, ${Date.now()})`);
    }
  });
}

/** The store's interface over whichever connection `borrow` lends. */
export function databaseOver(url: string, borrow: Borrow, close: () => Promise<void> = async () => {}): Database {
  const using: Borrow = (work) => borrow(work).catch((error: unknown) => Promise.reject(storeFailure(url, error)));
  const all = <Row>(query: Query): Promise<Row[]> => using(async (client) => (await ask(client, query)).rows);
  const change = async (client: pg.ClientBase, queries: Query[]): Promise<number[]> => {
    const counts: number[] = [];
    for (const query of queries) counts.push((await ask(client, query)).rowCount ?? 0);
    return counts;
  };
  const batch = (queries: Query[]): Promise<number[]> =>
    using((client) =>
      queries.length > 1 ? inTransaction(client, () => change(client, queries)) : change(client, queries),
    );
  return {
    all,
    first: async <Row>(query: Query) => (await all<Row>(query))[0],
    run: async (query) => (await batch([query]))[0] ?? 0,
    batch,
    // The server answers a commit only when it is on its disk.
    flush: async () => {},
    close,
  };
}
