import type pg from "pg";
import type { Migration } from "../../store/database.ts";
import { hasTable } from "../../store/postgres.ts";

/**
 * What only PostgreSQL has. A gateway is present for as long as it holds the advisory lock on its id, so no clock
 * decides who is alive. `waiters` gives those who wait for a lock their order without a blocked connection each.
 */
export const clusterTables: Migration = {
  name: "cluster-1",
  statements: ({ serialKey }) => `
    CREATE FUNCTION lock_of(key TEXT) RETURNS BIGINT IMMUTABLE RETURN hashtextextended(key, 0);
    CREATE FUNCTION is_held(key TEXT) RETURNS BOOLEAN RETURN NOT pg_try_advisory_xact_lock_shared(lock_of(key));
    CREATE UNLOGGED TABLE gateways (id TEXT PRIMARY KEY, details TEXT NOT NULL);
    CREATE UNLOGGED TABLE waiters (id ${serialKey}, lock BIGINT NOT NULL, gateway TEXT NOT NULL);
    CREATE INDEX waiters_by_lock ON waiters (lock, id)`,
};

export async function countGateways(client: pg.ClientBase): Promise<number> {
  if (!(await hasTable(client, "gateways"))) return 0;
  return (await client.query("SELECT FROM gateways WHERE is_held(id)")).rows.length;
}
