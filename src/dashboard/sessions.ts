import { turnsOf } from "../agent/turns.ts";
import { textOf } from "../core/messages.ts";
import type { Host } from "../host/host.ts";
import { sql } from "../store/database.ts";

const LONGEST_TITLE = 80;

export interface RecentSession {
  key: string;
  /** How it began. */
  title: string;
  channel?: string;
  updatedAt: number;
  isBusy: boolean;
}

export async function recentSessions(host: Host, limit: number): Promise<RecentSession[]> {
  const sessions = await host.sessions.list({ limit });
  return Promise.all(
    sessions.map(async ({ id, key, updatedAt, settings }) => {
      const first = await host.db.first<{ body: string }>(
        sql`SELECT body FROM messages WHERE session_id = ${id} ORDER BY id LIMIT 1`,
      );
      const title = (first && textOf(JSON.parse(first.body)).trim().slice(0, LONGEST_TITLE)) || key;
      return {
        key,
        title,
        channel: settings.conversation?.channel,
        updatedAt,
        isBusy: await turnsOf(host).isBusy(key),
      };
    }),
  );
}
