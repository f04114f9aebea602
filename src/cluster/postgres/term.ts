import { setMaxListeners } from "node:events";
import pg from "pg";
import { messageOf, Problem } from "../../core/errors.ts";
import { KeyedQueue } from "../../core/keyed-queue.ts";
import { type Database, sql } from "../../store/database.ts";
import { type Borrow, connectionConfig, databaseOver, SILENCE_MS } from "../../store/postgres.ts";

const LOCK_CONNECTIONS = 4;
const PING_AFTER_MS = 2000;
const CHECK_EVERY_MS = 500;
/** Shorter than the server's patience, so that a gateway which is cut off stops before another takes its place. */
const TRUST_MS = SILENCE_MS - 2 * CHECK_EVERY_MS;

/** A connection that holds locks. What is written through it is written under them, or not at all. */
export class Link {
  readonly client: pg.Client;
  readonly db: Database;
  readonly term: Term;
  readonly #turns = new KeyedQueue();
  /** When the last request that was answered had been sent. The server's count of silence began no earlier. */
  #confirmedAt = performance.now();

  constructor(term: Term, url: string) {
    const timeouts = { idle_session_timeout: SILENCE_MS, idle_in_transaction_session_timeout: SILENCE_MS };
    this.term = term;
    this.client = new pg.Client(connectionConfig(url, { ...timeouts, tcp_user_timeout: SILENCE_MS }));
    this.client.on("error", (error) => term.end(messageOf(error)));
    this.db = databaseOver(url, this.borrow);
  }

  readonly borrow: Borrow = (work) =>
    this.#turns.enqueue("", async () => {
      this.#requireTrust();
      const sentAt = performance.now();
      const result = await work(this.client).catch((error: unknown) => {
        if (error instanceof pg.DatabaseError && error.severity === "FATAL") this.term.end(error.message);
        throw this.term.signal.reason ?? error;
      });
      this.#confirmedAt = sentAt;
      // An answer that was read after a long pause says nothing of who holds the lock now.
      this.#requireTrust();
      return result;
    });

  keepAlive(): void {
    if (this.#checkSilence() < PING_AFTER_MS || this.#turns.isBusy("")) return;
    this.db.run(sql`SELECT 1`).catch((error: unknown) => this.term.end(messageOf(error)));
  }

  #checkSilence(): number {
    const silentMs = performance.now() - this.#confirmedAt;
    if (silentMs > TRUST_MS) this.term.end("it was paused or got no answer for too long");
    return silentMs;
  }

  #requireTrust(): void {
    this.#checkSilence();
    this.term.signal.throwIfAborted();
  }
}

/** One unbroken stretch of a gateway's presence. When any of its connections fails, all go, and every lock with them. */
export class Term {
  readonly #life = new AbortController();
  readonly signal: AbortSignal = this.#life.signal;
  /** It holds no lock, because a backlog of news to a paused gateway keeps the server from timing it out. */
  readonly #listener: Link;
  readonly #holders: Link[];
  readonly #timer: NodeJS.Timeout;
  #uses = 0;

  constructor(url: string) {
    setMaxListeners(0, this.signal);
    this.#listener = new Link(this, url);
    this.#holders = Array.from({ length: LOCK_CONNECTIONS }, () => new Link(this, url));
    this.#timer = setInterval(() => {
      for (const link of this.#links) link.keepAlive();
    }, CHECK_EVERY_MS);
  }

  async begin(gatewayId: string, hear: (payload: string) => void): Promise<void> {
    await Promise.all(this.#links.map((link) => link.borrow(() => link.client.connect())));
    this.#listener.client.on("notification", ({ payload = "" }) => hear(payload));
    await this.#listener.db.run(sql`LISTEN pulseclaw`);
    const { db } = this.nextLink();
    await db.run(sql`DELETE FROM waiters WHERE gateway = ${gatewayId} OR NOT is_held(gateway)`);
    await db.run(sql`SELECT pg_advisory_lock(lock_of(${gatewayId}))`);
  }

  nextLink(): Link {
    return this.#holders[this.#uses++ % LOCK_CONNECTIONS] as Link;
  }

  end(why: string): void {
    if (this.signal.aborted) return;
    clearInterval(this.#timer);
    this.#life.abort(new Problem("CONFLICT", `This gateway lost touch with the store and gave up its work: ${why}`));
    for (const { client } of this.#links) void client.end();
  }

  get #links(): Link[] {
    return [this.#listener, ...this.#holders];
  }
}
