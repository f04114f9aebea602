import { rm, rmdir, stat } from "node:fs/promises";
import path from "node:path";
import type { Host } from "../host/host.ts";
import { mediaDirOf } from "../media/store.ts";
import { type Query, sql } from "../store/database.ts";
import { filesUnder } from "./files.ts";
import { retentionSettings } from "./settings.ts";

const DAY_MS = 86_400_000;
/** Rows go in small lots, so that a first pruning of years does not hold everything else up. */
const LOT = 1000;
/** Longer than the day for which a send is tried. */
const SHARED_COPY_DAYS = 7;

const cutoff = (days?: number): number => (days === undefined ? 0 : Math.round(Date.now() - days * DAY_MS));

/** Deletes the rows that `storage.retention` no longer keeps, and says how many. */
export async function pruneStore({ db, config, sessions }: Host): Promise<number> {
  const { messageIdDays, undeliveredDays, endedSessionDays, mediaDays } = retentionSettings(config.current);
  const deletions: Query[] = [
    sql`DELETE FROM records WHERE (collection, key) IN (
      SELECT collection, key FROM records WHERE expires_at <= ${Date.now()} LIMIT ${LOT}) AND expires_at <= ${Date.now()}`,
    // Ids grow with time, so only the old end of the table is read.
    sql`DELETE FROM inbox WHERE id IN (
      SELECT id FROM inbox WHERE state = 'done' AND id < COALESCE(
        (SELECT id FROM inbox WHERE created_at >= ${cutoff(messageIdDays)} ORDER BY id LIMIT 1),
        (SELECT MAX(id) + 1 FROM inbox)) LIMIT ${LOT})`,
    sql`DELETE FROM inbox WHERE state = 'interrupted' AND created_at < ${cutoff(undeliveredDays)}`,
    sql`DELETE FROM outbox WHERE state IN ('failed', 'uncertain') AND created_at < ${cutoff(undeliveredDays)}`,
    sql`DELETE FROM media WHERE path IN (
      SELECT path FROM media WHERE created_at < ${cutoff(mediaDays ?? SHARED_COPY_DAYS)} LIMIT 10)`,
  ];
  const steps = deletions.map((deletion) => (): Promise<number> => db.run(deletion));
  if (endedSessionDays) steps.push(() => sessions.deleteEnded(cutoff(endedSessionDays)));
  let total = 0;
  for (const step of steps) {
    for (let deleted = await step(); deleted > 0; deleted = await step()) {
      total += deleted;
      await new Promise(setImmediate);
    }
  }
  return total;
}

/** Deletes the old files of this gateway's media folder, and says how many. */
export async function pruneMedia({ paths, config }: Host): Promise<number> {
  const { mediaDays } = retentionSettings(config.current);
  if (mediaDays === undefined) return 0;
  const copies = path.join(mediaDirOf(paths), "shared");
  let total = 0;
  for (const file of await filesUnder(mediaDirOf(paths))) {
    if ((await stat(file)).mtimeMs >= cutoff(mediaDays)) continue;
    await rm(file, { force: true });
    if (path.dirname(path.dirname(file)) === copies) await rmdir(path.dirname(file));
    total++;
  }
  return total;
}
