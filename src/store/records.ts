import { type Database, type Migration, type Query, sql } from "./database.ts";

export const recordsTable: Migration = {
  name: "records-1",
  statements: () => `
    CREATE TABLE records (
      collection TEXT NOT NULL,
      key TEXT NOT NULL,
      value TEXT NOT NULL,
      expires_at BIGINT NOT NULL,
      PRIMARY KEY (collection, key)
    );
    CREATE INDEX records_by_expiry ON records (expires_at)`,
};

const NEVER = Number.MAX_SAFE_INTEGER;

const expiry = (ttlMs?: number): number => (ttlMs === undefined ? NEVER : Date.now() + Math.ceil(ttlMs));

const valuesIn = <Value>(rows: { key: string; value: string }[]): Map<string, Value> =>
  new Map(rows.map(({ key, value }) => [key, JSON.parse(value)]));

/** A named collection of JSON values by key, for whatever needs no table of its own. */
export class Records<Value = unknown> {
  readonly #db: Database;
  readonly #collection: string;

  constructor(db: Database, collection: string) {
    this.#db = db;
    this.#collection = collection;
  }

  async get(key: string): Promise<Value | undefined> {
    const row = await this.#db.first<{ value: string }>(sql`
      SELECT value FROM records WHERE collection = ${this.#collection} AND key = ${key} AND expires_at > ${Date.now()}`);
    return row && JSON.parse(row.value);
  }

  async all(): Promise<Map<string, Value>> {
    return valuesIn(await this.#db.all(this.#everyRow()));
  }

  /** The same without waiting, or nothing if the store is across a network. */
  allNow(): Map<string, Value> | undefined {
    return this.#db.allNow && valuesIn(this.#db.allNow(this.#everyRow()));
  }

  async set(key: string, value: Value, ttlMs?: number): Promise<void> {
    await this.#write(key, value, ttlMs, NEVER);
  }

  /** Stores the value unless the key is taken. Of several who try at once, one gets `true`. */
  async add(key: string, value: Value, ttlMs?: number): Promise<boolean> {
    return (await this.#write(key, value, ttlMs, Date.now())) > 0;
  }

  /** Removes the value and returns it. Of several who try at once, one gets it. */
  async take(key: string): Promise<Value | undefined> {
    const row = await this.#db.first<{ value: string; expires_at: number }>(sql`
      DELETE FROM records WHERE collection = ${this.#collection} AND key = ${key} RETURNING value, expires_at`);
    return row && row.expires_at > Date.now() ? JSON.parse(row.value) : undefined;
  }

  #everyRow(): Query {
    return sql`SELECT key, value FROM records WHERE collection = ${this.#collection} AND expires_at > ${Date.now()}`;
  }

  /** Writes, replacing a value that is there only if it expires by `replaceUntil`. */
  #write(key: string, value: Value, ttlMs: number | undefined, replaceUntil: number): Promise<number> {
    return this.#db.run(sql`
      INSERT INTO records VALUES (${this.#collection}, ${key}, ${JSON.stringify(value)}, ${expiry(ttlMs)})
      ON CONFLICT (collection, key) DO UPDATE SET value = excluded.value, expires_at = excluded.expires_at
      WHERE records.expires_at <= ${replaceUntil}`);
  }
}
