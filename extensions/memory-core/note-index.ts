import { closeSync, mkdirSync, openSync } from "node:fs";
import path from "node:path";
import { DatabaseSync, type DatabaseSyncInstance, type StatementSyncInstance } from "@photostructure/sqlite";
import type { Chunk } from "./notes.ts";
import { dot, shortlist, signsOf } from "./vectors.ts";
import { anyWordOf, spaced } from "./words.ts";

const SHORTLIST = 200;

const SCHEMA = `
  PRAGMA journal_mode = WAL;
  PRAGMA synchronous = NORMAL;
  CREATE TABLE IF NOT EXISTS notes (path TEXT PRIMARY KEY, stamp TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS chunks (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL, startLine INTEGER, endLine INTEGER, text TEXT NOT NULL
  );
  CREATE INDEX IF NOT EXISTS chunks_by_path ON chunks (path);
  CREATE VIRTUAL TABLE IF NOT EXISTS words USING fts5 (
    text, content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2'
  );
  CREATE TABLE IF NOT EXISTS vectors (
    id INTEGER PRIMARY KEY REFERENCES chunks ON DELETE CASCADE, model TEXT NOT NULL, signs BLOB, vector BLOB
  )`;

export interface Passage extends Chunk {
  id: number;
  path: string;
}

export interface Scored {
  id: number;
  score: number;
}

export interface NoteVersion {
  path: string;
  /** Absent when the note is gone. */
  stamp?: string;
  chunks: Chunk[];
}

type Value = string | number | Uint8Array;

const bytesOf = ({ buffer }: Float32Array | Uint32Array): Uint8Array => new Uint8Array(buffer);

/** The words and vectors of one agent's notes. It is only a cache: delete its file and it is made again. */
export class NoteIndex {
  readonly #db: DatabaseSyncInstance;
  readonly #statements = new Map<string, StatementSyncInstance>();
  #signs?: { model: string; byId: Map<number, Uint32Array> };

  constructor(file: string) {
    mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    closeSync(openSync(file, "a", 0o600));
    this.#db = new DatabaseSync(file, { timeout: 5000 });
    this.#db.exec(SCHEMA);
  }

  paths(): string[] {
    return this.#query<{ path: string }>("SELECT path FROM notes").map((row) => row.path);
  }

  stampOf(note: string): string | undefined {
    return this.#query<{ stamp: string }>("SELECT stamp FROM notes WHERE path = ?", note)[0]?.stamp;
  }

  counts(): { files: number; chunks: number; embedded: number } {
    const count = (table: string): number => this.#query<{ n: number }>(`SELECT count(*) n FROM ${table}`)[0]?.n ?? 0;
    return { files: count("notes"), chunks: count("chunks"), embedded: count("vectors") };
  }

  update(versions: NoteVersion[]): void {
    this.#atomically(() => {
      for (const version of versions) this.#replace(version);
    });
  }

  passage(id: number): Passage | undefined {
    return this.#query<Passage>("SELECT * FROM chunks WHERE id = ?", id)[0];
  }

  lastId(): number {
    return this.#query<{ id: number | null }>("SELECT max(id) id FROM chunks")[0]?.id ?? 0;
  }

  matching(query: string, count: number): Scored[] {
    const terms = anyWordOf(query);
    const ranked = "SELECT rowid id, -bm25(words) score FROM words WHERE words MATCH ? ORDER BY score DESC LIMIT ?";
    return terms ? this.#query<Scored>(ranked, terms, count) : [];
  }

  /** Passages after the id `after` that have no vector of this model yet. */
  unembedded(model: string, after: number, count: number): Passage[] {
    const missing = `
      SELECT * FROM chunks c WHERE id > ? AND NOT EXISTS (SELECT 1 FROM vectors v WHERE v.id = c.id AND model = ?)
      ORDER BY id LIMIT ?`;
    return this.#query<Passage>(missing, after, model, count);
  }

  addVectors(model: string, vectors: Map<number, Float32Array>): void {
    this.#atomically(() => {
      for (const [id, vector] of vectors) {
        const signs = signsOf(vector);
        const insert = "INSERT OR REPLACE INTO vectors SELECT id, ?, ?, ? FROM chunks WHERE id = ?";
        this.#query(insert, model, bytesOf(signs), bytesOf(vector), id);
        this.#signsOf(model).set(id, signs);
      }
    });
  }

  nearest(model: string, query: Float32Array, count: number): Scored[] {
    return shortlist(this.#signsOf(model), query, SHORTLIST)
      .flatMap((id) =>
        this.#query<{ id: number; vector: Uint8Array }>("SELECT id, vector FROM vectors WHERE id = ?", id),
      )
      .map(({ id, vector }) => ({ id, score: dot(query, new Float32Array(vector.slice().buffer)) }))
      .sort((a, b) => b.score - a.score)
      .slice(0, count);
  }

  close(): void {
    this.#db.close();
  }

  /** A passage whose text did not change keeps its row, and so its vector. */
  #replace({ path: note, stamp, chunks }: NoteVersion): void {
    const old = this.#query<Passage>("SELECT id, text FROM chunks WHERE path = ?", note);
    const idsByText = new Map(old.map(({ id, text }) => [text, id]));
    const stale = new Set(old.map(({ id }) => id));
    for (const { startLine, endLine, text } of chunks) {
      const kept = idsByText.get(text);
      if (kept !== undefined && stale.delete(kept)) {
        this.#query("UPDATE chunks SET startLine = ?, endLine = ? WHERE id = ?", startLine, endLine, kept);
      } else {
        this.#query("INSERT INTO chunks VALUES (NULL, ?, ?, ?, ?)", note, startLine, endLine, text);
        const title = note.replaceAll(/^memory\/|\.md$/gi, "");
        this.#query("INSERT INTO words (rowid, text) VALUES (last_insert_rowid(), ?)", spaced(`${title} ${text}`));
      }
    }
    for (const id of stale) {
      this.#query("DELETE FROM chunks WHERE id = ?", id);
      this.#query("DELETE FROM words WHERE rowid = ?", id);
      this.#signs?.byId.delete(id);
    }
    if (stamp) this.#query("INSERT OR REPLACE INTO notes VALUES (?, ?)", note, stamp);
    else this.#query("DELETE FROM notes WHERE path = ?", note);
  }

  #signsOf(model: string): Map<number, Uint32Array> {
    if (this.#signs?.model !== model) {
      const rows = this.#query<{ id: number; signs: Uint8Array }>(
        "SELECT id, signs FROM vectors WHERE model = ?",
        model,
      );
      this.#signs = { model, byId: new Map(rows.map(({ id, signs }) => [id, new Uint32Array(signs.slice().buffer)])) };
    }
    return this.#signs.byId;
  }

  #atomically(work: () => void): void {
    this.#db.exec("BEGIN IMMEDIATE");
    try {
      work();
      this.#db.exec("COMMIT");
    } finally {
      if (this.#db.isTransaction) this.#db.exec("ROLLBACK");
    }
  }

  #query<Row>(text: string, ...values: Value[]): Row[] {
    const statement = this.#statements.get(text) ?? this.#db.prepare(text);
    this.#statements.set(text, statement);
    return statement.all(...values) as Row[];
  }
}
