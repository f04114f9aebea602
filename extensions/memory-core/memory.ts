import { setTimeout } from "node:timers/promises";
import { Changes } from "./changes.ts";
import { NoteIndex, type NoteVersion, type Scored } from "./note-index.ts";
import { chunksOf, readNote } from "./notes.ts";
import { unitVector } from "./vectors.ts";

const LARGEST_NOTE_BYTES = 10 * 1024 * 1024;
const NOTES_AT_ONCE = 100;
const PASSAGES_AT_ONCE = 64;
/** How long a search waits for new passages to be embedded. The rest follow in the background. */
const EMBEDDING_WAIT_MS = 3000;
const MEANING_WEIGHT = 0.7;
const LEAST_SIMILARITY = 0.2;

export interface Embeddings {
  model(): Promise<string | undefined>;
  embed(request: { texts: string[]; purpose: "query" | "document" }): Promise<{ vectors: number[][] }>;
}

export interface MemoryOptions {
  workspace: string;
  indexFile: string;
  embeddings: Embeddings;
  warn(text: string): void;
}

export interface Hit {
  path: string;
  startLine: number;
  endLine: number;
  score: number;
  snippet: string;
  source: "memory";
}

/** One agent's notes, searched by their words and, when a provider has embeddings, by their meaning. */
export class Memory {
  readonly #options: MemoryOptions;
  readonly #index: NoteIndex;
  readonly #changes: Changes;
  #syncing: Promise<unknown> = Promise.resolve();
  #embedding: Promise<void> = Promise.resolve();
  #embedded = { model: "", throughId: 0 };
  #isClosed = false;

  constructor(options: MemoryOptions) {
    this.#options = options;
    this.#index = new NoteIndex(options.indexFile);
    this.#changes = new Changes(options.workspace);
  }

  async search(query: string, { maxResults = 6, minScore = 0 } = {}): Promise<Hit[]> {
    await this.#catchUp();
    const byMeaning = await this.#byMeaning(query, maxResults * 4);
    const byWords = this.#index.matching(query, maxResults * 4);
    const wordWeight = (byMeaning.length > 0 ? 1 - MEANING_WEIGHT : 1) / (byWords[0]?.score || 1);
    const scores = new Map(byMeaning.map(({ id, score }) => [id, score * MEANING_WEIGHT]));
    for (const { id, score } of byWords) scores.set(id, (scores.get(id) ?? 0) + score * wordWeight);
    return [...scores]
      .filter(([, score]) => score >= minScore)
      .sort(([, a], [, b]) => b - a)
      .slice(0, maxResults)
      .flatMap(([id, score]) => {
        const passage = this.#index.passage(id);
        if (!passage) return [];
        const { path, startLine, endLine, text } = passage;
        return { path, startLine, endLine, score: Number(score.toFixed(3)), snippet: text, source: "memory" as const };
      });
  }

  async status(): Promise<Record<string, unknown>> {
    await this.#catchUp();
    const { workspace, indexFile, embeddings } = this.#options;
    return { workspaceDir: workspace, dbPath: indexFile, model: await embeddings.model(), ...this.#index.counts() };
  }

  /** Indexes and embeds every note now. */
  async sync(): Promise<void> {
    await this.#catchUp();
    const model = await this.#options.embeddings.model();
    if (model) await this.#embedAll(model);
  }

  async #catchUp(): Promise<void> {
    const work = this.#syncing.then(() => this.#readChanges());
    this.#syncing = work.catch(() => this.#changes.close());
    await work;
  }

  #embedAll(model: string): Promise<void> {
    const work = this.#embedding.then(() => this.#embedMissing(model));
    this.#embedding = work.catch(() => {});
    return work;
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await this.#syncing;
    this.#changes.close();
    this.#index.close();
  }

  async #readChanges(): Promise<void> {
    const { paths, isScan } = await this.#changes.take();
    const suspects = isScan ? [...new Set([...paths, ...this.#index.paths()])] : paths;
    for (let at = 0; at < suspects.length && !this.#isClosed; at += NOTES_AT_ONCE) {
      const versions = await Promise.all(
        suspects.slice(at, at + NOTES_AT_ONCE).map((path) => this.#newVersionOf(path)),
      );
      this.#index.update(versions.flatMap((version) => version ?? []));
    }
  }

  async #newVersionOf(path: string): Promise<NoteVersion | undefined> {
    const file = this.#changes.stampOf(path);
    if (file?.stamp === this.#index.stampOf(path)) return undefined;
    if (!file) return { path, chunks: [] };
    try {
      if (file.size > LARGEST_NOTE_BYTES) throw new Error("It is over 10 MiB. Split it.");
      return { path, stamp: file.stamp, chunks: chunksOf(await readNote(this.#options.workspace, path)) };
    } catch (error) {
      this.#options.warn(`The note ${path} cannot be searched: ${(error as Error).message}`);
      return { path, chunks: [] };
    }
  }

  async #embedMissing(model: string): Promise<void> {
    if (this.#embedded.model !== model) this.#embedded = { model, throughId: 0 };
    while (!this.#isClosed) {
      const passages = this.#index.unembedded(model, this.#embedded.throughId, PASSAGES_AT_ONCE);
      if (passages.length === 0) {
        this.#embedded.throughId = this.#index.lastId();
        return;
      }
      const texts = passages.map(({ text }) => text);
      const { vectors } = await this.#options.embeddings.embed({ texts, purpose: "document" });
      if (this.#isClosed || (await this.#options.embeddings.model()) !== model) return;
      this.#index.addVectors(model, new Map(passages.map(({ id }, at) => [id, unitVector(vectors[at] ?? [])])));
      this.#embedded.throughId = passages.at(-1)?.id ?? 0;
    }
  }

  /** Without a provider, or when it fails, the words alone decide. */
  async #byMeaning(query: string, count: number): Promise<Scored[]> {
    const { embeddings, warn } = this.#options;
    const model = await embeddings.model();
    if (!model) return [];
    const report = (error: Error): undefined => void warn(`Memory is searched by its words alone: ${error.message}`);
    const [answer] = await Promise.all([
      embeddings.embed({ texts: [query], purpose: "query" }).catch(report),
      Promise.race([this.#embedAll(model).catch(report), setTimeout(EMBEDDING_WAIT_MS, undefined, { ref: false })]),
    ]);
    const nearest = answer ? this.#index.nearest(model, unitVector(answer.vectors[0] ?? []), count) : [];
    return nearest.filter(({ score }) => score >= LEAST_SIMILARITY);
  }
}
