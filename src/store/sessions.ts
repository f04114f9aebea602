// Unlike `node:fs/promises`, this costs the start nothing.
import { promises as fs } from "node:fs";
import path from "node:path";
import type { Conversation } from "../core/caller.ts";
import type { Message } from "../core/messages.ts";
import { randomId } from "../core/values.ts";
import { type Database, type Migration, type Query, sql } from "./database.ts";

export const sessionTables: Migration = {
  name: "sessions-1",
  statements: ({ serialKey }) => `
    CREATE TABLE sessions (
      id TEXT PRIMARY KEY,
      key TEXT NOT NULL,
      agent_id TEXT NOT NULL,
      settings TEXT NOT NULL,
      created_at BIGINT NOT NULL,
      updated_at BIGINT NOT NULL,
      ended_at BIGINT
    );
    CREATE UNIQUE INDEX sessions_open ON sessions (key) WHERE ended_at IS NULL;
    CREATE INDEX sessions_by_key ON sessions (key);
    CREATE INDEX sessions_by_update ON sessions (updated_at);
    CREATE TABLE messages (
      id ${serialKey},
      session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
      body TEXT NOT NULL
    );
    CREATE INDEX messages_by_session ON messages (session_id, id)`,
};

export const runColumn: Migration = {
  name: "sessions-2",
  statements: () => "ALTER TABLE messages ADD COLUMN run_id TEXT",
};

/** What a session remembers besides its messages. Other parts add their fields by declaration merging. */
export interface SessionSettings {
  /** Chosen with `/model`, as `provider/model`. */
  model?: string;
  /** Chosen with `/think`. */
  thinking?: string;
  /** Where the last message came from. */
  conversation?: Conversation;
}

/** One conversation. Its key lasts, and `/new` gives that key a new id and keeps the old transcript. */
export interface Session {
  id: string;
  key: string;
  agentId: string;
  settings: SessionSettings;
  createdAt: number;
  updatedAt: number;
}

export interface StoredMessage {
  id: number;
  message: Message;
}

interface SessionRow {
  id: string;
  key: string;
  agent_id: string;
  settings: string;
  created_at: number;
  updated_at: number;
}

const toSession = (row: SessionRow): Session => ({
  id: row.id,
  key: row.key,
  agentId: row.agent_id,
  settings: JSON.parse(row.settings),
  createdAt: row.created_at,
  updatedAt: row.updated_at,
});

const insertMessage = (sessionId: string, message: Message, runId: string | null = null): Query =>
  sql`INSERT INTO messages (session_id, run_id, body) VALUES (${sessionId}, ${runId}, ${JSON.stringify(message)})`;

/** Where copies of transcripts are kept as `ID.jsonl`, for plugins that read files. */
export const transcriptsDirOf = (stateDir: string, agentId: string): string =>
  path.join(stateDir, "agents", path.basename(agentId), "sessions");

export class Sessions {
  readonly #db: Database;
  readonly #stateDir: string;

  constructor(db: Database, stateDir: string) {
    this.#stateDir = stateDir;
    this.#db = db;
  }

  async find(key: string): Promise<Session | undefined> {
    const row = await this.#db.first<SessionRow>(sql`SELECT * FROM sessions WHERE key = ${key} AND ended_at IS NULL`);
    return row && toSession(row);
  }

  /** The open session of `key`, which is started if there is none. */
  async open(key: string, agentId: string): Promise<{ session: Session; isNew: boolean }> {
    const found = await this.find(key);
    if (found) return { session: found, isNew: false };
    const now = Date.now();
    const row = await this.#db.first<SessionRow>(sql`
      INSERT INTO sessions VALUES (${randomId()}, ${key}, ${agentId}, '{}', ${now}, ${now}, NULL)
      ON CONFLICT DO NOTHING RETURNING *`);
    return row ? { session: toSession(row), isNew: true } : this.open(key, agentId);
  }

  /** Stores a session that was held elsewhere, with its id and its times. */
  async restore(session: Session, messages: readonly Message[]): Promise<void> {
    const { id, key, agentId, settings, createdAt, updatedAt } = session;
    await this.#db.batch([
      sql`INSERT INTO sessions VALUES (${id}, ${key}, ${agentId}, ${JSON.stringify(settings)}, ${createdAt}, ${updatedAt}, NULL)`,
      ...messages.map((message) => insertMessage(id, message)),
    ]);
  }

  /** Open sessions, the most recently used first. */
  async list({ limit, offset = 0 }: { limit: number; offset?: number }): Promise<Session[]> {
    const rows = await this.#db.all<SessionRow>(sql`
      SELECT * FROM sessions WHERE ended_at IS NULL ORDER BY updated_at DESC LIMIT ${limit} OFFSET ${offset}`);
    return rows.map(toSession);
  }

  /** The open sessions, or that of `key`, for those who cannot wait. A store in another process gives no answer. */
  readNow(key?: string): Session[] | undefined {
    const query =
      key === undefined
        ? sql`SELECT * FROM sessions WHERE ended_at IS NULL`
        : sql`SELECT * FROM sessions WHERE key = ${key} AND ended_at IS NULL`;
    return this.#db.allNow?.<SessionRow>(query).map(toSession);
  }

  /** Lays `changes` over the session's settings, both in the store and in the object given. */
  async configure(session: Session, changes: Partial<SessionSettings>): Promise<void> {
    const stored = await this.#db.first<SessionRow>(sql`SELECT settings FROM sessions WHERE id = ${session.id}`);
    session.settings = { ...JSON.parse(stored?.settings ?? "{}"), ...changes };
    await this.#db.run(
      sql`UPDATE sessions SET settings = ${JSON.stringify(session.settings)} WHERE id = ${session.id}`,
    );
  }

  async end(sessionId: string): Promise<void> {
    await this.#db.run(sql`UPDATE sessions SET ended_at = ${Date.now()} WHERE id = ${sessionId}`);
  }

  /** Deletes every transcript that `key` has had, and says whether there was one. */
  async delete(key: string): Promise<boolean> {
    return (await this.#delete(sql`DELETE FROM sessions WHERE key = ${key} RETURNING id, agent_id`)) > 0;
  }

  /** Deletes a few of the sessions that ended before `time`, and says how many. */
  deleteEnded(time: number): Promise<number> {
    return this.#delete(sql`
      DELETE FROM sessions WHERE id IN (SELECT id FROM sessions WHERE ended_at < ${time} LIMIT 100) RETURNING id, agent_id`);
  }

  async #delete(query: Query): Promise<number> {
    const rows = await this.#db.all<SessionRow>(query);
    for (const { id, agent_id } of rows)
      await fs.rm(path.join(transcriptsDirOf(this.#stateDir, agent_id), `${id}.jsonl`), { force: true });
    return rows.length;
  }

  async append(sessionId: string, messages: readonly Message[], runId: string | null = null): Promise<void> {
    await this.#db.batch([
      ...messages.map((message) => insertMessage(sessionId, message, runId)),
      sql`UPDATE sessions SET updated_at = ${Date.now()} WHERE id = ${sessionId}`,
    ]);
  }

  async messagesOfRun(sessionId: string, runId: string): Promise<Message[]> {
    const rows = await this.#db.all<{ body: string }>(sql`
      SELECT body FROM messages WHERE session_id = ${sessionId} AND run_id = ${runId} ORDER BY id`);
    return rows.map(({ body }) => JSON.parse(body));
  }

  async forgetRun(sessionId: string, runId: string): Promise<void> {
    await this.#db.run(sql`DELETE FROM messages WHERE session_id = ${sessionId} AND run_id = ${runId}`);
  }

  /** The messages between two ids, oldest first. With a `limit`, the newest of them. */
  async transcript(
    sessionId: string,
    { after = 0, before = Number.MAX_SAFE_INTEGER, limit = Number.MAX_SAFE_INTEGER } = {},
  ): Promise<StoredMessage[]> {
    const rows = await this.#db.all<{ id: number; body: string }>(sql`
      SELECT id, body FROM messages WHERE session_id = ${sessionId} AND id > ${after} AND id < ${before}
      ORDER BY id DESC LIMIT ${limit}`);
    return rows.reverse().map(({ id, body }) => ({ id, message: JSON.parse(body) }));
  }
}
