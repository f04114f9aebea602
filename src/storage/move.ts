import path from "node:path";
import type { LiveConfig } from "../config/live-config.ts";
import type { Paths } from "../config/paths.ts";
import { Problem } from "../core/errors.ts";
import { MIGRATIONS } from "../host/migrations.ts";
import { storingFile } from "../media/shared.ts";
import { mediaDirOf } from "../media/store.ts";
import { openSqlite } from "../store/sqlite.ts";
import type { RowCounts } from "./copy.ts";
import { filesUnder } from "./files.ts";
import { clearWay, type Place, placeOf } from "./place.ts";
import { whileStopped } from "./scratch.ts";
import { storageUrl } from "./settings.ts";

export interface Move {
  from: string;
  to: string;
  rows: RowCounts;
  /** The folder with what was there before. */
  replaced?: string;
}

export const pointConfigAt = (config: LiveConfig, { url }: Place): Promise<void> =>
  config.edit([{ path: ["storage", "url"], value: url }]);

/** Copies the store, verifies the copy, and only then points the config at it. The source stays as it is. */
export function moveStore(paths: Paths, config: LiveConfig, url: string | undefined, force: boolean): Promise<Move> {
  return whileStopped(paths, async (scratch) => {
    const [from, to] = [await placeOf(paths, storageUrl(config.current)), await placeOf(paths, url)];
    if (from.name === to.name) {
      throw new Problem("BAD_INPUT", `The store is in ${to.name} already`, {
        fix: "A move starts from the store that storage.url names, or from SQLite when that is not set.",
      });
    }
    await from.requireIdle();
    // The SQLite file that an earlier move left behind is no reason to refuse the way back.
    const replaced = await clearWay(paths, to, scratch, force || !to.url);
    const snapshot = path.join(scratch, "store.db");
    await from.save(snapshot);
    if (!from.url) await addMedia(paths, snapshot);
    const rows = await to.load(snapshot);
    await pointConfigAt(config, to);
    return { from: from.name, to: to.name, rows, replaced };
  });
}

/** One gateway keeps its media as files, and several need them in the store. */
async function addMedia(paths: Paths, snapshot: string): Promise<void> {
  const db = openSqlite(snapshot, MIGRATIONS);
  try {
    for (const file of await filesUnder(mediaDirOf(paths))) await db.run(await storingFile(file));
  } finally {
    await db.close();
  }
}
