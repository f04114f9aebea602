import pg from "pg";
import type { Log } from "../../core/log.ts";
import type { Role, Store } from "../../storage/open.ts";
import type { Migration } from "../../store/database.ts";
import {
  type Borrow,
  connectionConfig,
  databaseOver,
  migrate,
  nameOf,
  SILENCE_MS,
  stepsAhead,
  storeFailure,
} from "../../store/postgres.ts";
import { inUseByOlder } from "../../store/schema.ts";
import { PostgresCluster } from "./cluster.ts";
import { clusterTables, countGateways } from "./tables.ts";

const POOL_SIZE = 4;
const QUERY_TIMEOUT_MS = 60_000;

export async function openSharedStore(
  url: string,
  log: Log,
  migrations: readonly Migration[],
  role: Role,
): Promise<Store> {
  const { password, searchParams } = new URL(url);
  for (const secret of [password, searchParams.get("password") ?? ""]) log.addSecret(secret);

  const config = connectionConfig(url, { idle_in_transaction_session_timeout: SILENCE_MS });
  const pool = new pg.Pool({ ...config, max: POOL_SIZE, query_timeout: QUERY_TIMEOUT_MS });
  // The pool drops a broken connection, and a query that was using it reports the error.
  pool.on("error", () => {}).on("connect", (client) => client.on("error", () => {}));
  const fromPool: Borrow = async (work) => {
    const client = await pool.connect();
    let isSound = false;
    try {
      const result = await work(client);
      isSound = true;
      return result;
    } finally {
      client.release(!isSound);
    }
  };

  try {
    await fromPool(async (client) => {
      const steps = [...migrations, clusterTables];
      const wouldUpgrade = role === "command" && (await stepsAhead(client, url, steps)).length > 0;
      if (wouldUpgrade && (await countGateways(client)) > 0) throw inUseByOlder(nameOf(url));
      await migrate(client, url, steps);
    });
  } catch (error) {
    await pool.end();
    throw storeFailure(url, error);
  }

  const cluster = new PostgresCluster(url, databaseOver(url, fromPool), log.logger("cluster"));
  const close = (): Promise<void> => cluster.close().then(() => pool.end());
  // Work under a lock uses that lock's connection, which is what keeps a replaced gateway from writing.
  return { cluster, db: databaseOver(url, (work) => (cluster.locks.link?.borrow ?? fromPool)(work), close) };
}
