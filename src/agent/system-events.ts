import { Problem } from "../core/errors.ts";
import { KeyedQueue } from "../core/keyed-queue.ts";
import { memoize } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { type Migration, sql } from "../store/database.ts";

const MOST_EVENTS = 100;
const LONGEST_EVENT = 100_000;

export const systemEventsTable: Migration = {
  name: "system-events-1",
  statements: ({ serialKey }) => `
    CREATE TABLE system_events (id ${serialKey}, session_key TEXT NOT NULL, text TEXT NOT NULL, at BIGINT NOT NULL);
    CREATE INDEX system_events_by_session ON system_events (session_key, id)`,
};

/** Plugins do not wait for one notice to be stored before they give the next, and a pool of connections keeps no order. */
const writesOf = memoize((_host: Host) => new KeyedQueue());

/** Keeps a notice for the session's next turn. One that repeats the notice before it is dropped. */
export async function enqueueSystemEvent(host: Host, sessionKey: string, text: string): Promise<void> {
  if (text.length > LONGEST_EVENT) {
    throw new Problem(
      "LIMIT_EXCEEDED",
      `A system event may have ${LONGEST_EVENT} characters, and this one has ${text.length}.`,
    );
  }
  const [, dropped] = await writesOf(host).enqueue(sessionKey, () =>
    host.db.batch([
      sql`
      INSERT INTO system_events (session_key, text, at) SELECT ${sessionKey}, ${text}, CAST(${Date.now()} AS BIGINT)
      WHERE ${text} <> COALESCE((SELECT text FROM system_events WHERE session_key = ${sessionKey} ORDER BY id DESC LIMIT 1), '')`,
      sql`
      DELETE FROM system_events WHERE session_key = ${sessionKey} AND id <= (
        SELECT id FROM system_events WHERE session_key = ${sessionKey} ORDER BY id DESC LIMIT 1 OFFSET ${MOST_EVENTS})`,
    ]),
  );
  if (dropped)
    host.log
      .logger("events")
      .warn(`${sessionKey} has ${MOST_EVENTS} system events waiting, so its oldest was dropped.`);
}

export async function hasSystemEvents(host: Host, sessionKey: string): Promise<boolean> {
  await writesOf(host).enqueue(sessionKey, () => {});
  return (
    (await host.db.first(sql`SELECT id FROM system_events WHERE session_key = ${sessionKey} LIMIT 1`)) !== undefined
  );
}

/** Removes the session's notices, and gives them as the text that goes before the user's message. */
export async function takeSystemEvents(host: Host, sessionKey: string): Promise<string | undefined> {
  // Most turns have none, and a read takes no write lock.
  if (!(await hasSystemEvents(host, sessionKey))) return undefined;
  const rows = await host.db.all<{ id: number; text: string; at: number }>(sql`
    DELETE FROM system_events WHERE session_key = ${sessionKey} RETURNING id, text, at`);
  const lines = rows
    .sort((a, b) => a.id - b.id)
    .map(
      ({ text, at }) => `System: [${new Date(at).toISOString().slice(0, 19)}Z] ${text.replaceAll(/\r\n?|\n/g, "\n  ")}`,
    );
  return lines.join("\n") || undefined;
}
