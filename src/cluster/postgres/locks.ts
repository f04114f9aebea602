import { AsyncLocalStorage } from "node:async_hooks";
import { untilAborted, waitAtMost } from "../../core/deadline.ts";
import { messageOf } from "../../core/errors.ts";
import { KeyedQueue } from "../../core/keyed-queue.ts";
import { following } from "../../core/signals.ts";
import { sql } from "../../store/database.ts";
import type { HoldOptions } from "../cluster.ts";
import type { Link, Term } from "./term.ts";

/** A holder that dies says nothing, so those who wait also ask again this often. */
const ASK_AGAIN_MS = 1000;
/** How long the store goes on refusing what lost work has left running. */
const AFTERMATH_MS = 5000;
/** Enough to tell keys apart in a notification, which may have 8,000 bytes. */
const NAMED_CHARS = 500;
const NO_TICKET = Number.MAX_SAFE_INTEGER;

declare module "../cluster.ts" {
  interface News {
    released: string;
  }
}

interface Claim {
  key: string;
  link: Link;
  ticket: number;
  isHeld: boolean;
}

/** PostgreSQL's advisory locks, each taken on the connection that then carries its work's queries. */
export class Locks {
  readonly #gatewayId: string;
  readonly #term: () => Promise<Term>;
  /** Timers and sockets keep the context in which they were made, so the link is taken out when its hold is over. */
  readonly #enclosing = new AsyncLocalStorage<{ link?: Link }>();
  /** Hands out this gateway's tickets in the order of `#line`, or two gateways could each wait for the other. */
  readonly #door = new KeyedQueue();
  /** A connection may take its own lock twice, so holders in this process also wait for each other here. */
  readonly #line = new KeyedQueue();
  readonly #wakers = new Map<string, () => void>();

  constructor(gatewayId: string, term: () => Promise<Term>) {
    this.#gatewayId = gatewayId;
    this.#term = term;
  }

  /** The connection that the running code must use, if it works under a lock. */
  get link(): Link | undefined {
    return this.#enclosing.getStore()?.link;
  }

  apart<T>(action: () => T): T {
    return this.#enclosing.run({}, action);
  }

  released(name: string): void {
    this.#wakers.get(name)?.();
  }

  hold<T>(key: string, work: (signal: AbortSignal) => Promise<T>, { signal, isApart }: HoldOptions = {}): Promise<T> {
    const [outer, isFirst] = [isApart ? undefined : this.link, !this.#line.isBusy(key)];
    const claiming = this.#door.enqueue(key, () => this.#claim(key, outer, isFirst));
    // It is awaited only when its turn comes, and may fail before that.
    claiming.catch(() => {});
    return this.#line.enqueue(key, async () => {
      const claim = await claiming;
      const context: { link?: Link } = { link: claim.link };
      const lost = claim.link.term.signal;
      const stop = following(lost, signal);
      try {
        await this.#acquire(claim, stop.signal);
        return await this.#enclosing.run(context, work, stop.signal);
      } finally {
        stop.detach();
        if (lost.aborted) setTimeout(() => delete context.link, AFTERMATH_MS).unref();
        else delete context.link;
        await this.#release(claim);
      }
    });
  }

  async #claim(key: string, outer: Link | undefined, isFirst: boolean): Promise<Claim> {
    const claim = { key, link: outer ?? (await this.#term()).nextLink(), ticket: NO_TICKET, isHeld: false };
    if (isFirst && (await this.#try(claim))) return claim;
    const row = await claim.link.db.first<{ id: number }>(sql`
      INSERT INTO waiters (lock, gateway) VALUES (lock_of(${key}), ${this.#gatewayId}) RETURNING id`);
    return { ...claim, ticket: row?.id ?? NO_TICKET };
  }

  async #acquire(claim: Claim, signal: AbortSignal): Promise<void> {
    const name = claim.key.slice(0, NAMED_CHARS);
    try {
      while (!claim.isHeld) {
        const released = new Promise<void>((resolve) => this.#wakers.set(name, resolve));
        if (!(await this.#try(claim))) await untilAborted(waitAtMost(released, ASK_AGAIN_MS), signal);
      }
    } finally {
      this.#wakers.delete(name);
    }
  }

  async #try(claim: Claim): Promise<boolean> {
    const { key, link, ticket } = claim;
    const row = await link.db.first<{ taken: boolean }>(sql`
      SELECT CASE WHEN EXISTS (
        SELECT FROM waiters
        WHERE lock = lock_of(${key}) AND id < ${ticket} AND gateway <> ${this.#gatewayId} AND is_held(gateway)
      ) THEN false ELSE pg_try_advisory_lock(lock_of(${key})) END AS taken`);
    claim.isHeld = row?.taken === true;
    return claim.isHeld;
  }

  async #release({ key, link, ticket, isHeld }: Claim): Promise<void> {
    const notice = JSON.stringify({ from: this.#gatewayId, topic: "released", news: key.slice(0, NAMED_CHARS) });
    const query = sql`
      WITH served AS (DELETE FROM waiters WHERE id = ${ticket})
      SELECT CASE WHEN ${Number(isHeld)} = 1 THEN pg_advisory_unlock(lock_of(${key})) END,
        (SELECT pg_notify('pulseclaw', ${notice}) FROM waiters
         WHERE lock = lock_of(${key}) AND gateway <> ${this.#gatewayId} LIMIT 1)`;
    // A lock that cannot be given back goes with its connection.
    await link.db.run(query).catch((error: unknown) => link.term.end(messageOf(error)));
  }
}
