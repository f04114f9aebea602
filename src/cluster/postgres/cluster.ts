import { EventEmitter } from "node:events";
import { messageOf } from "../../core/errors.ts";
import { KeyedQueue } from "../../core/keyed-queue.ts";
import type { Logger } from "../../core/log.ts";
import type { Undo } from "../../core/scope.ts";
import { randomId } from "../../core/values.ts";
import { type Database, sql } from "../../store/database.ts";
import { storeFailure } from "../../store/postgres.ts";
import { Records } from "../../store/records.ts";
import type { Cluster, HoldOptions, Member, News } from "../cluster.ts";
import { Jobs } from "./jobs.ts";
import { Locks } from "./locks.ts";
import { Term } from "./term.ts";

const REJOIN_AFTER_MS = 500;
/** PostgreSQL refuses a notification of 8,000 bytes, so longer news is stored, and only its key is sent. */
const LONGEST_NOTICE_BYTES = 7000;
const KEEP_LONG_NEWS_MS = 60_000;

interface Notice {
  from: string;
  topic: keyof News;
  news?: unknown;
  storedAs?: string;
}

export class PostgresCluster implements Cluster {
  readonly id: string = randomId().slice(-12);
  readonly isShared = true;
  readonly locks: Locks = new Locks(this.id, () => this.#currentTerm());
  readonly #url: string;
  /** Never a connection that holds locks, to which its own would look free. */
  readonly #pool: Database;
  readonly #log: Logger;
  readonly #jobs: Jobs;
  readonly #longNews: Records;
  readonly #listeners = new EventEmitter().setMaxListeners(0);
  readonly #inOrder = new KeyedQueue();
  #term?: Promise<Term>;
  #rejoin?: NodeJS.Timeout;
  #isClosed = false;

  constructor(url: string, pool: Database, log: Logger) {
    this.#url = url;
    this.#pool = pool;
    this.#log = log;
    this.#jobs = new Jobs(url, log);
    this.#longNews = new Records(pool, "news");
    this.on("released", (name) => this.locks.released(name));
  }

  hold<T>(key: string, work: (signal: AbortSignal) => Promise<T>, options?: HoldOptions): Promise<T> {
    return this.locks.hold(key, work, options);
  }

  async isHeld(key: string): Promise<boolean> {
    return (await this.#pool.first<{ held: boolean }>(sql`SELECT is_held(${key}) AS held`))?.held === true;
  }

  async isPeer(id: string | null): Promise<boolean> {
    return id !== null && id !== this.id && this.isHeld(id);
  }

  tell<Topic extends keyof News>(topic: Topic, news: News[Topic]): void {
    const send = async (): Promise<void> => {
      let payload = JSON.stringify({ from: this.id, topic, news });
      if (Buffer.byteLength(payload) > LONGEST_NOTICE_BYTES) {
        const storedAs = randomId();
        await this.#longNews.set(storedAs, news, KEEP_LONG_NEWS_MS);
        payload = JSON.stringify({ from: this.id, topic, storedAs });
      }
      await this.#pool.run(sql`SELECT pg_notify('pulseclaw', ${payload})`);
    };
    this.#inOrder
      .enqueue(`telling ${topic}`, send)
      .catch((error: unknown) => this.#log.debug(`The other gateways were not told of ${topic}: ${messageOf(error)}`));
  }

  on<Topic extends keyof News>(topic: Topic, listener: (news: News[Topic]) => unknown): Undo {
    const hear = async (news: News[Topic]): Promise<void> => {
      try {
        await listener(news);
      } catch (error) {
        this.#log.error(`Acting on news of ${topic} failed: ${messageOf(error)}`);
      }
    };
    this.#listeners.on(topic, hear);
    return () => void this.#listeners.off(topic, hear);
  }

  every(name: string, everyMs: number, work: () => Promise<unknown>): Undo {
    return this.locks.apart(() => this.#jobs.every(name, everyMs, work));
  }

  async introduce(member: Member): Promise<void> {
    await this.#currentTerm();
    await this.#pool.run(sql`
      INSERT INTO gateways VALUES (${this.id}, ${JSON.stringify(member)})
      ON CONFLICT (id) DO UPDATE SET details = excluded.details`);
    await this.#pool.run(sql`DELETE FROM gateways WHERE NOT is_held(id)`);
  }

  async members(): Promise<Member[]> {
    const rows = await this.#pool.all<{ details: string }>(sql`SELECT details FROM gateways WHERE is_held(id)`);
    return rows.map(({ details }): Member => JSON.parse(details)).sort((a, b) => a.startedAt - b.startedAt);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#rejoin);
    await Promise.all([this.#inOrder.settled(), this.#jobs.close()]);
    (await this.#term?.catch(() => undefined))?.end("it is stopping");
  }

  /** Joins on first use, so that a command which only reads opens one connection. It rejects during an outage. */
  #currentTerm(): Promise<Term> {
    this.#term ??= this.locks.apart(() => this.#join(false));
    return this.#term;
  }

  async #join(isAgain: boolean): Promise<Term> {
    const term = new Term(this.#url);
    term.signal.addEventListener("abort", () => {
      if (this.#isClosed) return;
      const rejoin = (): void => {
        this.#term = this.#join(true);
        this.#term.catch((error: unknown) => this.#log.debug(messageOf(error)));
      };
      this.#rejoin = this.locks.apart(() => setTimeout(rejoin, REJOIN_AFTER_MS));
    });
    try {
      await term.begin(this.id, (payload) => this.#hear(payload));
    } catch (error) {
      term.end(messageOf(error));
      throw storeFailure(this.#url, error);
    }
    term.signal.addEventListener("abort", () => this.#isClosed || this.#log.error(messageOf(term.signal.reason)));
    if (isAgain) this.#log.info("This gateway is in touch with the store again.");
    setImmediate(() => this.#listeners.emit("joined"));
    return term;
  }

  #hear(payload: string): void {
    const pass = async (): Promise<void> => {
      const { from, topic, news, storedAs }: Notice = JSON.parse(payload);
      if (from === this.id || this.#listeners.listenerCount(topic) === 0) return;
      this.#listeners.emit(topic, storedAs ? await this.#longNews.get(storedAs) : news);
    };
    this.#inOrder
      .enqueue("hearing", pass)
      .catch((error: unknown) => this.#log.warn(`News from another gateway was lost: ${messageOf(error)}`));
  }
}
