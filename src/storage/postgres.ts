import type pg from "pg";
import { clusterTables, countGateways } from "../cluster/postgres/tables.ts";
import { Problem } from "../core/errors.ts";
import { MIGRATIONS } from "../host/migrations.ts";
import {
  connectionConfig,
  inTransaction,
  migrate,
  nameOf,
  stepsAhead,
  storeFailure,
  withClient,
} from "../store/postgres.ts";
import { toStored } from "../store/text.ts";
import { columnsOf, copyTables, type RowCounts, type Side, type Table } from "./copy.ts";
import { prepare, withSnapshot } from "./snapshot.ts";

const ALL_STEPS = [...MIGRATIONS, clusterTables];

function withStore<T>(url: string, work: (client: pg.Client) => Promise<T>): Promise<T> {
  return withClient(connectionConfig(url), work).catch((error: unknown) => Promise.reject(storeFailure(url, error)));
}

function sideOf(client: pg.Client): Side {
  return {
    async *read(table) {
      await client.query(`DECLARE reading CURSOR FOR SELECT ${columnsOf(table)} FROM ${table.name}`);
      const next = { text: `FETCH ${table.columns.includes("bytes") ? 4 : 500} reading`, rowMode: "array" } as const;
      for (let page = await client.query(next); page.rows.length > 0; page = await client.query(next)) yield* page.rows;
      await client.query("CLOSE reading");
    },
    async write(table, rows) {
      let count = 0;
      const marks = rows.map((row) => `(${row.map(() => `$${++count}`)})`);
      await client.query(`INSERT INTO ${table.name} (${columnsOf(table)}) VALUES ${marks}`, rows.flat().map(toStored));
    },
  };
}

export function requireNoGateways(url: string): Promise<void> {
  return withStore(url, async (client) => {
    const count = await countGateways(client);
    if (count === 0) return;
    throw new Problem("CONFLICT", `${nameOf(url)} is in use by ${count} of its gateways`, {
      fix: "Stop them all first.",
    });
  });
}

/** Writes the store, as it is at one moment and with the schema that it has, into a new snapshot. It only reads. */
export function download(url: string, snapshot: string): Promise<RowCounts> {
  return withStore(url, (client) =>
    inTransaction(client, async () => {
      await client.query("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY");
      const ahead = await stepsAhead(client, url, ALL_STEPS);
      await prepare(
        snapshot,
        MIGRATIONS.filter((step) => !ahead.includes(step)),
      );
      return withSnapshot(snapshot, (side, tables) => copyTables(tables, sideOf(client), side));
    }),
  );
}

/** Makes the store hold exactly what the snapshot does, or else leaves its rows as they were. */
export async function upload(snapshot: string, url: string): Promise<RowCounts> {
  await prepare(snapshot);
  return withSnapshot(snapshot, (side, tables) =>
    withStore(url, async (client) => {
      await migrate(client, url, ALL_STEPS);
      return inTransaction(client, async () => {
        await client.query(`TRUNCATE ${tables.map(({ name }) => name)}`);
        const counts = await copyTables(tables, side, sideOf(client));
        for (const table of tables) await continueIds(client, table);
        return counts;
      });
    }),
  );
}

/** Rows that came with their ids did not move the counter. */
async function continueIds(client: pg.Client, { name }: Table): Promise<void> {
  const { rows } = await client.query<{ attname: string }>(
    "SELECT attname FROM pg_attribute WHERE attrelid = $1::regclass AND attidentity <> ''",
    [name],
  );
  for (const { attname: column } of rows) {
    await client.query(`SELECT setval(pg_get_serial_sequence($1, $2), MAX(${column})) FROM ${name}`, [name, column]);
  }
}
