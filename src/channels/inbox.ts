import type { Conversation } from "../core/caller.ts";
import { Problem } from "../core/errors.ts";
import type { Database, Query } from "../store/database.ts";
import { sql } from "../store/database.ts";

const MOST_WAITING = 1000;
const MOST_AT_ONCE = 20;

export interface Attachment {
  /** A file or a URL. */
  path: string;
  contentType?: string;
}

/** An admitted message, as it is stored until it has been answered. */
export interface Inbound {
  conversation: Conversation;
  agentId: string;
  sessionKey: string;
  text: string;
  isAuthorized: boolean;
  /** False when no loaded channel vouches for the sender's id. */
  isVouchedFor: boolean;
  attachments?: Attachment[];
  /** The message that this one answers. */
  quote?: string;
  /** What others said before it, as the channel tells it. */
  background?: string;
  /** What the operator has written for this chat, to go in the system prompt. */
  instructions?: string;
  /** Set when `text` is the data of a button. */
  press?: { messageId?: string; messageText?: string };
  /** Given by the queue, and the same for every attempt to answer. */
  runId?: string;
  /** Set by the queue when an earlier attempt was cut off. */
  isRetry?: boolean;
}

export interface Queued {
  id: number;
  /** `running` can be started again after a crash. `acted` cannot, because a tool or a plugin's command has run. */
  state: "waiting" | "running" | "acted";
  attempts: number;
  receivedAt: number;
  keeper: string | null;
  inbound: Inbound;
}

function fingerprintOf({ channel, accountId, loginId, chatId, messageId }: Conversation): string | null {
  return messageId ? JSON.stringify([channel, accountId, chatId, messageId, loginId]) : null;
}

/** The stored queue of inbound messages. An answered one leaves only its id, by which a repeat is known. */
export class Inbox {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async hasSeen(conversation: Conversation): Promise<boolean> {
    return Boolean(await this.#db.first(sql`SELECT 1 FROM inbox WHERE fingerprint = ${fingerprintOf(conversation)}`));
  }

  /** Resolves to the row's id, or to nothing for a repeat. */
  async add(lane: string, inbound: Inbound, keeper: string): Promise<number | undefined> {
    const isFull = await this.#db.first(sql`
      SELECT 1 FROM inbox WHERE lane = ${lane} AND state IN ('waiting', 'running', 'acted') LIMIT 1 OFFSET ${MOST_WAITING - 1}`);
    if (isFull && !(await this.hasSeen(inbound.conversation))) {
      throw new Problem("LIMIT_EXCEEDED", `${MOST_WAITING} messages are waiting in session ${inbound.sessionKey}`, {
        fix: "Hand this one in again when they have been answered.",
      });
    }
    const row = await this.#db.first<{ id: number }>(sql`
      INSERT INTO inbox (fingerprint, lane, state, body, created_at, keeper)
      VALUES (${fingerprintOf(inbound.conversation)}, ${lane}, 'waiting', ${JSON.stringify(inbound)}, ${Date.now()}, ${keeper})
      ON CONFLICT DO NOTHING RETURNING id`);
    return row?.id;
  }

  /** The oldest unanswered message of a lane, and with `several` those that follow it. */
  async next(lane: string, several: boolean): Promise<Queued[]> {
    const rows = await this.#db.all<Omit<Queued, "inbound"> & { body: string }>(sql`
      SELECT id, state, attempts, created_at AS "receivedAt", keeper, body FROM inbox
      WHERE lane = ${lane} AND state IN ('waiting', 'running', 'acted') ORDER BY id LIMIT ${several ? MOST_AT_ONCE : 1}`);
    return rows.map(({ body, ...row }) => ({ ...row, inbound: JSON.parse(body) }));
  }

  openLanes(): Promise<{ lane: string; keeper: string | null }[]> {
    return this.#db.all(sql`SELECT DISTINCT lane, keeper FROM inbox WHERE state IN ('waiting', 'running', 'acted')`);
  }

  async markRunning(rows: Queued[]): Promise<void> {
    await this.#db.batch(
      rows.map(({ id }) => sql`UPDATE inbox SET state = 'running', attempts = attempts + 1 WHERE id = ${id}`),
    );
  }

  async markActed(rows: Queued[]): Promise<void> {
    await this.#db.batch(
      rows.map(({ id }) => sql`UPDATE inbox SET state = 'acted' WHERE id = ${id} AND state = 'running'`),
    );
  }

  /** To be run together with the storing of the answer, so that a crash leaves both or neither. */
  closing(rows: Queued[], error?: string): Query[] {
    return rows.map(({ id }) =>
      error === undefined
        ? sql`UPDATE inbox SET state = 'done', body = '' WHERE id = ${id}`
        : sql`UPDATE inbox SET state = 'interrupted', error = ${error} WHERE id = ${id}`,
    );
  }
}
