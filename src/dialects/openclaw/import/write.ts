import { mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Paths } from "../../../config/paths.ts";
import { messageOf, Problem } from "../../../core/errors.ts";
import { isInside, realPathOf } from "../../../core/files.ts";
import { DEFAULT_INSTANCE } from "../../../core/scope.ts";
import { MIGRATIONS } from "../../../host/migrations.ts";
import { storeProfiles } from "../../../models/credentials.ts";
import { Shelf } from "../../../plugins/install/shelf.ts";
import { stateCollectionOf } from "../../../plugins/stored-state.ts";
import { type Database, sql } from "../../../store/database.ts";
import { Records } from "../../../store/records.ts";
import { Sessions } from "../../../store/sessions.ts";
import { openSqlite } from "../../../store/sqlite.ts";
import { writeConversation } from "./conversations.ts";
import { Copier } from "./copy.ts";
import type { Plan } from "./plan.ts";

export const DRAFT_PREFIX = ".import-";
const MOST_NAMED_FILES = 10;

/** Builds the whole state in a draft folder, then moves it into place. What `displaced` names goes to `asideDir`. */
export async function writePlan(plan: Plan, target: Paths, displaced: string[], asideDir: string): Promise<void> {
  const { stateDir } = target;
  mkdirSync(stateDir, { recursive: true, mode: 0o700 });
  // The draft is inside, because the state folder may be a mount, which cannot be renamed.
  const draftDir = mkdtempSync(path.join(stateDir, DRAFT_PREFIX));
  try {
    await writeDraft(plan, { stateDir: draftDir, configFile: path.join(draftDir, path.basename(target.configFile)) });
  } catch (cause) {
    rmSync(draftDir, { recursive: true, force: true });
    throw new Problem("STORE_FAILED", messageOf(cause), { fix: "Nothing was imported.", cause });
  }
  if (displaced.length > 0) mkdirSync(asideDir, { mode: 0o700 });
  for (const name of displaced) renameSync(path.join(stateDir, name), path.join(asideDir, name));
  for (const name of readdirSync(draftDir)) renameSync(path.join(draftDir, name), path.join(stateDir, name));
  for (const name of readdirSync(stateDir).filter((each) => each.startsWith(DRAFT_PREFIX)))
    rmSync(path.join(stateDir, name), { recursive: true });
}

async function writeDraft(plan: Plan, draft: Paths): Promise<void> {
  const copier = new Copier(plan);
  for (const name of plan.copies) copier.copy(path.join(plan.source.dir, name), path.join(draft.stateDir, name));
  for (const [name, text] of plan.writes) {
    const file = path.join(draft.stateDir, name);
    mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    // A folder on the way may be a link that was copied, and nothing is written through one.
    if (!isInside(realPathOf(draft.stateDir), realPathOf(file)))
      throw new Error(`${name} is behind a link that leaves the state folder. Replace the link with a copy.`);
    writeFileSync(file, text, { mode: 0o600 });
  }

  const shelf = new Shelf(draft);
  for (const { id, dir, modulesDir, record } of plan.plugins) {
    const copy = path.join(draft.stateDir, ".plugin");
    copier.copy(dir, copy, { isVerbatim: true });
    const version = await shelf.add(id, copy, record);
    if (modulesDir) copier.copy(modulesDir, path.join(version, "node_modules"));
    await shelf.use(id, version);
  }

  await storeProfiles(draft, plan.profiles);
  const db = openSqlite(path.join(draft.stateDir, "pulseclaw.db"), MIGRATIONS);
  await writeRows(plan, db, draft).finally(() => db.close());

  const { rewritten } = copier;
  const more = rewritten.length > MOST_NAMED_FILES ? ` and ${rewritten.length - MOST_NAMED_FILES} more` : "";
  if (rewritten.length > 0)
    plan.notes.push(
      `Paths into the old folder were changed in ${rewritten.slice(0, MOST_NAMED_FILES).join(", ")}${more}.`,
    );
}

async function writeRows(
  { senders, pluginState, conversations }: Plan,
  db: Database,
  { stateDir }: Paths,
): Promise<void> {
  for (const move of conversations) await writeConversation(new Sessions(db, stateDir), move);
  for (const { channel, accountId, senderId } of senders) {
    await db.run(sql`
      INSERT INTO pairing (channel, account_id, sender_id, created_at)
      VALUES (${channel}, ${accountId}, ${senderId}, ${Date.now()})`);
  }
  for (const { pluginId, key, value } of pluginState)
    await new Records(db, stateCollectionOf(pluginId, DEFAULT_INSTANCE)).set(key, value);
}
