import path from "node:path";
import { alone, type Cluster } from "../cluster/cluster.ts";
import type { Paths } from "../config/paths.ts";
import type { Config } from "../config/setting.ts";
import type { Log } from "../core/log.ts";
import type { Database, Migration } from "../store/database.ts";
import { openSqlite } from "../store/sqlite.ts";
import { isGatewayRunning } from "./folder-lock.ts";
import { storageUrl } from "./settings.ts";

export interface Store {
  db: Database;
  cluster: Cluster;
}

/** A gateway upgrades a shared store when it starts. A command does so only if no gateway is using it. */
export type Role = "gateway" | "command";

export const sqliteFileOf = ({ stateDir }: Paths): string => path.join(stateDir, "pulseclaw.db");

export async function openStore(
  paths: Paths,
  config: Config,
  log: Log,
  migrations: readonly Migration[],
  role: Role,
): Promise<Store> {
  const url = storageUrl(config);
  const isInUse = (): boolean => isGatewayRunning(paths);
  if (!url) return { db: openSqlite(sqliteFileOf(paths), migrations, isInUse), cluster: alone() };
  return (await import("../cluster/postgres/open.ts")).openSharedStore(url, log, migrations, role);
}
