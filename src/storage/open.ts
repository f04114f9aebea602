import path from "node:path";
import { alone, type Cluster } from "../cluster/cluster.ts";
import type { Paths } from "../config/paths.ts";
import type { Config } from "../config/setting.ts";
import type { Log } from "../core/log.ts";
import { isGatewayRunning } from "../gateway/address.ts";
import type { Database, Migration } from "../store/database.ts";
import { openSqlite } from "../store/sqlite.ts";
import { storageUrl } from "./settings.ts";

export interface Store {
  db: Database;
  cluster: Cluster;
}

/** A gateway upgrades the store when it starts. A command does so only if that takes it from no running gateway. */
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
  const isInUse = (): boolean => role === "command" && isGatewayRunning(paths);
  if (!url) return { db: openSqlite(sqliteFileOf(paths), migrations, isInUse), cluster: alone() };
  return (await import("../cluster/postgres/open.ts")).openSharedStore(url, log, migrations, role);
}
