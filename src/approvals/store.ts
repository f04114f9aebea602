import type { Caller } from "../core/caller.ts";
import { type Database, type Migration, sql } from "../store/database.ts";

export const approvalsTable: Migration = {
  name: "approvals-1",
  statements: () => `
    CREATE TABLE approvals (
      id TEXT PRIMARY KEY,
      plugin TEXT NOT NULL,
      request TEXT NOT NULL,
      payload TEXT,
      answer TEXT,
      answered_by TEXT,
      created_at BIGINT NOT NULL,
      kept_until BIGINT NOT NULL
    )`,
};

export const ANSWERS = ["allow-once", "allow-always", "deny"] as const;
export type Answer = (typeof ANSWERS)[number];
export const ANSWER_LABELS: Record<Answer, string> = {
  "allow-once": "Approve",
  "allow-always": "Always",
  deny: "Deny",
};

/** A question for a person, as they see it. */
export interface Approval {
  id: string;
  /** Who owns the request: a plugin's id, or the gateway's. */
  plugin: string;
  /** For whom the gateway asks. */
  askedBy?: string;
  title: string;
  description: string;
  /** The tool call that is held up, exactly as it will run. */
  action?: { tool: string; params: unknown };
  caller: Caller;
  answers: Answer[];
  /** Narrows who may approve, by `operator`, `CHANNEL:SENDER_ID` or a bare sender id. It never adds anyone. */
  approvers?: { only?: string; not?: string };
  /** An awaited request holds up a call in memory. Any other outlives the process that made it. */
  isAwaited: boolean;
  createdAt: number;
  expiresAt: number;
}

export interface AnsweredApproval {
  approval: Approval;
  answer: Answer;
  answeredBy: string;
  payload: unknown;
}

interface Row {
  request: string;
  payload: string | null;
  answer: Answer | null;
  answered_by: string;
}

/** Each change of state is one statement, so that of several who answer or take at once, one succeeds. */
export class ApprovalStore {
  readonly #db: Database;

  constructor(db: Database) {
    this.#db = db;
  }

  async add(approval: Approval, keptUntil: number, payload?: unknown): Promise<void> {
    const { id, plugin, createdAt } = approval;
    const [request, held] = [JSON.stringify(approval), JSON.stringify(payload) ?? null];
    await this.#db.batch([
      sql`DELETE FROM approvals WHERE kept_until <= ${Date.now()}`,
      sql`INSERT INTO approvals VALUES (${id}, ${plugin}, ${request}, ${held}, NULL, NULL, ${createdAt}, ${keptUntil})`,
    ]);
  }

  /** Oldest first. */
  async pending(): Promise<Approval[]> {
    const rows = await this.#db.all<Row>(sql`
      SELECT request FROM approvals WHERE answer IS NULL AND kept_until > ${Date.now()} ORDER BY created_at`);
    return rows.map(({ request }) => JSON.parse(request));
  }

  async findPending(id: string): Promise<Approval | undefined> {
    const row = await this.#db.first<Row>(sql`
      SELECT request FROM approvals WHERE id = ${id} AND answer IS NULL AND kept_until > ${Date.now()}`);
    return row && JSON.parse(row.request);
  }

  /** The requests of one plugin that have an answer which it has not taken. */
  async answered(plugin: string): Promise<Approval[]> {
    const rows = await this.#db.all<Row>(sql`
      SELECT request FROM approvals
      WHERE plugin = ${plugin} AND answer IS NOT NULL AND kept_until > ${Date.now()} ORDER BY created_at`);
    return rows.map(({ request }) => JSON.parse(request));
  }

  async answer(id: string, answer: Answer, by: string): Promise<boolean> {
    const query = sql`
      UPDATE approvals SET answer = ${answer}, answered_by = ${by}
      WHERE id = ${id} AND answer IS NULL AND kept_until > ${Date.now()}`;
    return (await this.#db.run(query)) > 0;
  }

  /** Keeps a request for longer, and tells its answer if it has one. */
  async keep(id: string, until: number): Promise<Answer | undefined> {
    const row = await this.#db.first<Row>(sql`
      UPDATE approvals SET kept_until = ${until} WHERE id = ${id} RETURNING answer`);
    return row?.answer ?? undefined;
  }

  async take(id: string, plugin: string): Promise<AnsweredApproval | undefined> {
    const row = await this.#db.first<Row>(sql`
      DELETE FROM approvals WHERE id = ${id} AND plugin = ${plugin} AND answer IS NOT NULL AND kept_until > ${Date.now()}
      RETURNING request, payload, answer, answered_by`);
    if (!row?.answer) return undefined;
    // What follows may not be repeatable, so not even a power cut may bring the answer back.
    await this.#db.flush();
    const payload: unknown = JSON.parse(row.payload ?? "null");
    return { approval: JSON.parse(row.request), answer: row.answer, answeredBy: row.answered_by, payload };
  }

  /** Removes a request, and tells its answer if it had one. */
  async withdraw(id: string): Promise<Answer | undefined> {
    const row = await this.#db.first<Row>(sql`DELETE FROM approvals WHERE id = ${id} RETURNING answer`);
    return row?.answer ?? undefined;
  }
}
