import { reportSent } from "../agent/sending.ts";
import { backoffMs } from "../core/backoff.ts";
import type { Conversation } from "../core/caller.ts";
import { waitAtMost } from "../core/deadline.ts";
import { messageOf } from "../core/errors.ts";
import type { HookContext } from "../core/hooks.ts";
import { KeyedQueue } from "../core/keyed-queue.ts";
import type { Scope } from "../core/scope.ts";
import { memoize, randomId } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { localCopy, shareFile } from "../media/shared.ts";
import { type Query, sql } from "../store/database.ts";
import type { Deliver, Part, SendFailure, SendOutcome } from "./channel.ts";
import { findLine, isUsable } from "./find.ts";
import { Lanes } from "./lanes.ts";
import { sendInPieces } from "./pack.ts";
import { whoElseSends } from "./sender.ts";

const SENDS_AT_ONCE = 8;
/** A send that takes longer than this no longer holds up those to other chats. */
const SLOW_SEND_MS = 1000;
const SEND_TIMEOUT_MS = 120_000;
const LONGEST_WAIT_FOR_DELIVERY_MS = 30_000;
const MOST_FAILED_ATTEMPTS = 5;
const GIVE_UP_AFTER_MS = 24 * 60 * 60_000;
const CUT_OFF: SendFailure = { failure: "uncertain", error: "the gateway stopped while it was being sent" };
const NOT_BEGUN: SendFailure = { failure: "unavailable", error: "the store failed before it was sent" };

/** One row of the outbox. */
export interface Parcel {
  to: Conversation;
  part: Part;
  context: HookContext;
  /** On the last part of a message: all of its text, for those who watch what was sent. */
  wholeText?: string;
  /** Its text was left whole for a callback, and is cut if it has to go the channel's own way. */
  isUncut?: boolean;
}

export interface Delivery {
  /** `queued` means that it is stored, and that the outbox goes on trying. */
  status: "sent" | "queued" | "cancelled" | "failed" | "uncertain";
  messageId?: string;
  error?: string;
}

/** A plugin's own way to answer the message that it handed in. It cannot be stored, so it is lost in a restart. */
export interface Callback {
  scope: Scope;
  deliver: Deliver;
  /** Set by a plugin that shows the answer as it grows, and would show again what came after a first part. */
  takesWholeText?: boolean;
}

export interface PostOptions {
  callback?: Callback;
  /** The sender hears of a failure and can act on it, so it is not tried again behind their back. */
  isAwaited?: boolean;
  /** Run in the same transaction that stores the parcels. */
  alongWith?: Query[];
}

interface Watcher extends PostOptions {
  remaining: number;
  result: Delivery;
  wake(): void;
}

interface Row {
  id: number;
  delivery_id: string;
  state: "waiting" | "sending";
  body: string;
  attempts: number;
  due_at: number;
  created_at: number;
  keeper: string | null;
}

declare module "../cluster/cluster.ts" {
  interface News {
    partSent: { deliveryId: string; result: Delivery };
  }
}

const accountKey = ({ channel, accountId }: Conversation): string => `${channel}/${accountId}`;

/** A callback may depend on a request that has been answered by now, so a late send prefers the channel's own way. */
const isLate = (row: Row): boolean => Date.now() - row.created_at > LONGEST_WAIT_FOR_DELIVERY_MS;

/** Every message to a chat is stored here first, and then sent in order with the others to that chat. */
class Outbox {
  readonly lanes: Lanes;
  readonly #host: Host;
  readonly #watchers = new Map<string, Watcher>();
  readonly #pausedUntil = new Map<string, number>();
  /** What became of sends, until the store has it. An outage of the store then leaves none of them in doubt. */
  readonly #unrecorded = new Map<number, SendOutcome>();
  readonly #slots = new KeyedQueue();
  #sends = 0;

  constructor(host: Host) {
    this.#host = host;
    this.lanes = new Lanes(host, "outbox", (lane, signal) => this.#sendNext(lane, signal));
    host.cluster.on("partSent", ({ deliveryId, result }) => this.#count(deliveryId, result));
    host.scope.onClose("outbox", () => this.lanes.stop(0));
  }

  /** Resolves once the parcels, all for one chat, are stored. `delivery` then says what became of them. */
  async post(parcels: Parcel[], options: PostOptions = {}): Promise<{ delivery: Promise<Delivery> }> {
    const [id, to] = [randomId(), parcels[0]?.to];
    const lane = to ? `${accountKey(to)}/${to.chatId}` : "";
    const watcher: Watcher = { ...options, remaining: parcels.length, result: { status: "queued" }, wake: () => {} };
    const settled = new Promise<void>((resolve) => {
      watcher.wake = resolve;
    });
    for (const { part } of parcels) if (part.filePath) await shareFile(this.#host, part.filePath);
    const keeper = options.callback ? this.#host.cluster.id : null;
    if (to) this.#watchers.set(id, watcher);
    const inserts = parcels.map(
      (parcel) => sql`
        INSERT INTO outbox (delivery_id, lane, state, body, created_at, keeper)
        VALUES (${id}, ${lane}, 'waiting', ${JSON.stringify(parcel)}, ${Date.now()}, ${keeper})`,
    );
    await this.#host.db.batch([...inserts, ...(options.alongWith ?? [])]);
    if (!to) return { delivery: Promise.resolve({ status: "cancelled" }) };
    this.lanes.wake(lane);
    const delivery = waitAtMost(settled, LONGEST_WAIT_FOR_DELIVERY_MS).then(() => {
      watcher.isAwaited = false;
      return { ...watcher.result };
    });
    return { delivery };
  }

  async resume(): Promise<void> {
    const rows = await this.#host.db.all<{ lane: string; keeper: string | null }>(
      sql`SELECT DISTINCT lane, keeper FROM outbox WHERE state IN ('waiting', 'sending')`,
    );
    await this.lanes.resume(rows);
  }

  async #sendNext(lane: string, signal: AbortSignal): Promise<number | undefined> {
    const { cluster, db } = this.#host;
    const row = await db.first<Row>(
      sql`SELECT * FROM outbox WHERE lane = ${lane} AND state IN ('waiting', 'sending') ORDER BY id LIMIT 1`,
    );
    if (!row) return undefined;
    const parcel: Parcel = JSON.parse(row.body);
    if (row.state === "sending") {
      if (row.keeper && (await cluster.isPeer(row.keeper))) return this.lanes.refer(lane, row.keeper);
      return this.#record(row, parcel, (row.keeper === cluster.id && this.#unrecorded.get(row.id)) || CUT_OFF);
    }
    const sender = await whoElseSends(this.#host, parcel.to, row.keeper, isLate(row));
    if (sender) return this.lanes.refer(lane, sender);
    return this.#inTurn(parcel.to, async () => {
      if (signal.aborted) return undefined;
      const waitMs = Math.max(row.due_at, this.#pausedUntil.get(accountKey(parcel.to)) ?? 0) - Date.now();
      if (waitMs > 0) return Math.min(waitMs, GIVE_UP_AFTER_MS);
      return this.#record(row, parcel, await this.#attempt(row, parcel));
    });
  }

  async #record(row: Row, parcel: Parcel, outcome: SendOutcome): Promise<number> {
    this.#unrecorded.set(row.id, outcome);
    if (outcome.failure && this.#deservesRetry(row, outcome)) await this.#defer(row, parcel, outcome);
    else await this.#finish(row, parcel, outcome);
    this.#unrecorded.delete(row.id);
    return 0;
  }

  /** Lets an account have a few sends in flight: a burst then meets a rate limit once, and a crash leaves few in doubt. */
  #inTurn<T>(to: Conversation, send: () => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const slot = `${accountKey(to)}/${this.#sends++ % SENDS_AT_ONCE}`;
      void this.#slots.enqueue(slot, () => waitAtMost(send().then(resolve, reject), SLOW_SEND_MS));
    });
  }

  async #attempt(row: Row, { to, part, isUncut }: Parcel): Promise<SendOutcome> {
    const line = await findLine(this.#host, to.channel, to.accountId);
    const send = line && isUsable(line) ? line.channel.send : undefined;
    let way = this.#watchers.get(row.delivery_id)?.callback;
    if (line && send && (!way || way.scope.closed || isLate(row))) {
      const own: Deliver = (it) => send(to, it);
      way = { scope: line.scope, deliver: isUncut ? (it) => sendInPieces(line, it, own) : own };
    }
    if (!way || way.scope.closed) {
      return line && isUsable(line)
        ? { failure: "rejected", error: `channel "${to.channel}" has no outbound adapter` }
        : { failure: "unavailable", error: `account "${to.accountId}" of channel "${to.channel}" is not loaded` };
    }
    const { scope, deliver } = way;
    if (part.filePath) {
      const filePath = await localCopy(this.#host, part.filePath);
      Object.assign(part, {
        filePath,
        mediaUrls: part.mediaUrls?.map((url) => (url === part.filePath ? filePath : url)),
      });
    }
    this.#unrecorded.set(row.id, NOT_BEGUN);
    await this.#host.db.run(
      sql`UPDATE outbox SET state = 'sending', keeper = ${this.#host.cluster.id} WHERE id = ${row.id}`,
    );
    // Plugins report failures as outcomes, so a rejection means a timeout or the death of their process.
    return scope
      .call(`sending on "${to.channel}"`, SEND_TIMEOUT_MS, () => deliver(part))
      .catch((error: unknown) => ({ failure: "uncertain", error: messageOf(error) }));
  }

  #deservesRetry(row: Row, { failure }: SendFailure): boolean {
    if (failure === "unavailable") return Date.now() - row.created_at < GIVE_UP_AFTER_MS;
    return (
      failure === "failed" && row.attempts + 1 < MOST_FAILED_ATTEMPTS && !this.#watchers.get(row.delivery_id)?.isAwaited
    );
  }

  async #defer(row: Row, { to }: Parcel, failure: SendFailure): Promise<void> {
    const { db, log, scope } = this.#host;
    const error = log.redact(failure.error);
    const dueAt = Date.now() + Math.ceil(Math.max(failure.retryAfterMs ?? 0, backoffMs(row.attempts, 250, 60_000)));
    // Platforms count their limits by account, so its other chats wait too.
    if (failure.retryAfterMs) this.#pausedUntil.set(accountKey(to), dueAt);
    await db.run(sql`
      UPDATE outbox SET state = 'waiting', attempts = attempts + 1, due_at = ${dueAt}, error = ${error},
        keeper = ${row.keeper} WHERE id = ${row.id}`);
    if (row.attempts === 0) scope.log.warn(`A message to ${to.chatId} on ${to.channel} will be tried again: ${error}`);
    const watcher = this.#watchers.get(row.delivery_id);
    if (!watcher?.isAwaited) return;
    watcher.result.error ??= error;
    watcher.wake();
  }

  async #finish(row: Row, { to, part, context, wholeText }: Parcel, outcome: SendOutcome): Promise<void> {
    const host = this.#host;
    let result: Delivery;
    if (outcome.failure) {
      const status = outcome.failure === "uncertain" ? "uncertain" : "failed";
      const error = host.log.redact(outcome.error);
      result = { status, error };
      await host.db.run(sql`UPDATE outbox SET state = ${status}, error = ${error} WHERE id = ${row.id}`);
      const verdict = status === "uncertain" ? "may or may not have arrived (uncertain)" : "is undelivered";
      host.scope.log.error(
        `A message to ${to.chatId} on ${to.channel} ${verdict}: ${error}. See "pulseclaw message undelivered".`,
      );
      host.activity.emit("broadcast", "channels.undelivered", { id: `out-${row.id}` });
    } else {
      result = { status: "sent", messageId: outcome.messageId };
      await host.db.run(sql`DELETE FROM outbox WHERE id = ${row.id}`);
    }
    if (outcome.failure || wholeText !== undefined) {
      reportSent(host, context, { text: outcome.failure ? part.text : wholeText }, result.error);
    }
    if (this.#watchers.has(row.delivery_id)) this.#count(row.delivery_id, result);
    else host.cluster.tell("partSent", { deliveryId: row.delivery_id, result });
  }

  #count(deliveryId: string, result: Delivery): void {
    const watcher = this.#watchers.get(deliveryId);
    if (!watcher) return;
    // The first failure speaks for the whole delivery, and success is known only at its last part.
    if (watcher.result.status === "queued" && (result.status !== "sent" || watcher.remaining === 1))
      watcher.result = result;
    if (--watcher.remaining > 0) return;
    this.#watchers.delete(deliveryId);
    watcher.wake();
  }
}

export const outboxOf = memoize((host: Host) => new Outbox(host));
