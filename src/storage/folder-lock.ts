import { mkdirSync } from "node:fs";
import path from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import type { Paths } from "../config/paths.ts";
import { messageOf, Problem } from "../core/errors.ts";
import type { Undo } from "../core/scope.ts";
import { attempt } from "../core/values.ts";
import { readAddress } from "../gateway/address.ts";

export const LOCK_FILE = "gateway.lock";
/** Time for a gateway that has just been killed to be gone. */
const WAIT_MS = 1000;

/**
 * Claims a state folder, alone or beside others who share it. The lock is that of an empty SQLite file: the system
 * drops it when its process ends in any way, so none is ever stale.
 */
export function lockStateFolder(
  { stateDir }: Paths,
  { isShared = false, waitMs = WAIT_MS, fix }: { isShared?: boolean; waitMs?: number; fix?: string },
): Undo {
  mkdirSync(stateDir, { recursive: true, mode: 0o700 });
  const lock = new DatabaseSync(path.join(stateDir, LOCK_FILE), { timeout: waitMs });
  try {
    lock.exec(`PRAGMA journal_mode = MEMORY; ${isShared ? "BEGIN; SELECT 1 FROM sqlite_master" : "BEGIN EXCLUSIVE"}`);
    return () => lock.close();
  } catch (cause) {
    lock.close();
    if (!messageOf(cause).includes("locked")) throw cause;
    throw new Problem("CONFLICT", `A gateway is already running on ${stateDir}`, { fix, cause });
  }
}

/** Neither sign is enough: a killed gateway leaves its address behind, and some commands take the lock too. */
export function isGatewayRunning(paths: Paths): boolean {
  const address = readAddress(paths);
  if (!address || !attempt(() => process.kill(address.pid, 0))) return false;
  const unlock = attempt(() => lockStateFolder(paths, { waitMs: 0 }));
  unlock?.();
  return !unlock;
}
