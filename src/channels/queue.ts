import type { Reply } from "../core/messages.ts";
import { following } from "../core/signals.ts";
import { memoize, randomId } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { localCopy, shareFile } from "../media/shared.ts";
import { answer, parcelsOf } from "./answer.ts";
import { type Inbound, Inbox, type Queued } from "./inbox.ts";
import { Lanes } from "./lanes.ts";
import { type Callback, type Delivery, outboxOf } from "./outbox.ts";
import type { Progress } from "./progress.ts";
import { debounceMsOf } from "./settings.ts";

/** A message that is in hand at this many crashes is taken to be their cause. */
const MOST_ATTEMPTS = 10;
const CUT_OFF: Reply = {
  text: "I was interrupted while working on your message, and may have done part of it. Please check before you ask again.",
  isError: true,
};

/** What the plugin that handed a message in wants of its turn. None of it survives a restart. */
export interface Attendant {
  callback?: Callback;
  /** Stops the turn, which then has no reply. */
  signal?: AbortSignal;
  onProgress?(progress: Progress): void;
}

export interface Answered {
  parts: number;
  delivery?: Delivery;
}

type Waiter = Attendant & { lane: string; resolve(answered: Answered | Promise<Answered>): void };

/** Answers the stored messages of each session, one at a time and in order. */
class Queue {
  readonly inbox: Inbox;
  readonly #host: Host;
  readonly lanes: Lanes;
  readonly #waiting = new Map<number, Waiter>();

  constructor(host: Host) {
    this.#host = host;
    this.inbox = new Inbox(host.db);
    this.lanes = new Lanes(host, "inbox", (lane, signal) => this.#answerNext(lane, signal));
    host.scope.onClose("inbound queue", () => this.stop(0));
  }

  /** Resolves once the message is stored, or to nothing for a repeat. */
  async add(
    lane: string,
    inbound: Inbound,
    attendant: Attendant,
  ): Promise<{ answered: Promise<Answered> } | undefined> {
    for (const { path } of inbound.attachments ?? []) await shareFile(this.#host, path);
    const id = await this.inbox.add(lane, { ...inbound, runId: randomId() }, this.#host.cluster.id);
    if (id === undefined) return undefined;
    const answered = new Promise<Answered>((resolve) => this.#waiting.set(id, { ...attendant, lane, resolve }));
    this.lanes.wake(lane);
    return { answered };
  }

  async resume(): Promise<void> {
    await this.lanes.resume(await this.inbox.openLanes());
    for (const { lane } of this.#waiting.values()) this.lanes.wake(lane);
  }

  async stop(graceMs: number): Promise<void> {
    await this.lanes.stop(graceMs);
    this.#dismiss([...this.#waiting.keys()]);
  }

  async #answerNext(lane: string, signal: AbortSignal): Promise<number | undefined> {
    const { cluster } = this.#host;
    // Listed before the lane is read, so that each of them is either in what is read or answered.
    const expected = cluster.isShared ? this.#waitersIn(lane) : [];
    const [head] = await this.inbox.next(lane, false);
    this.#dismiss(expected.filter((id) => !head || id < head.id));
    if (!head) return undefined;
    if (head.keeper && (await cluster.isPeer(head.keeper))) return this.lanes.refer(lane, head.keeper);
    if (head.state === "acted") return this.#giveUp(head, "the gateway stopped after a tool or command had run");
    if (head.attempts >= MOST_ATTEMPTS) return this.#giveUp(head, `its turn was cut off ${MOST_ATTEMPTS} times`);

    const isRetry = head.state === "running";
    const debounceMs =
      !isRetry && isPlainText(head) ? debounceMsOf(this.#host.config.current, head.inbound.conversation.channel) : 0;
    const rows = isRetry || debounceMs > 0 ? burstOf(await this.inbox.next(lane, true)) : [head];
    const last = rows.at(-1) ?? head;
    const quietInMs = last.receivedAt + debounceMs - Date.now();
    if (debounceMs > 0 && quietInMs > 0) return Math.min(quietInMs, debounceMs);

    await this.inbox.markRunning(rows);
    const inbound = { ...last.inbound, isRetry, text: rows.map((row) => row.inbound.text).join("\n") };
    for (const file of inbound.attachments ?? []) file.path = await localCopy(this.#host, file.path);
    const { signal: calledOff, onProgress } = this.#waiting.get(last.id) ?? {};
    const stop = following(signal, calledOff);
    const beforeActing = (): Promise<void> => this.inbox.markActed(rows);
    const replies = await answer(this.#host, inbound, { signal: stop.signal, beforeActing, onProgress }).finally(
      stop.detach,
    );
    // The gateway is stopping or has lost the lane, and whoever holds it next takes these rows up.
    if (signal.aborted) return undefined;
    return this.#close(rows, inbound, replies);
  }

  #giveUp(row: Queued, why: string): Promise<number> {
    const { chatId, channel } = row.inbound.conversation;
    this.#host.scope.log.error(
      `The turn for a message from ${chatId} on ${channel} was interrupted and is not repeated: ${why}. See "pulseclaw message undelivered".`,
    );
    return this.#close([row], row.inbound, [CUT_OFF], why);
  }

  async #close(rows: Queued[], inbound: Inbound, replies: Reply[], error?: string): Promise<number> {
    const waiters = rows.flatMap(({ id }) => this.#waiting.get(id) ?? []);
    const callback = waiters.at(-1)?.callback;
    const parcels = await parcelsOf(this.#host, inbound, replies, callback?.takesWholeText);
    const options = { callback, alongWith: this.inbox.closing(rows, error) };
    const posted = await outboxOf(this.#host).post(parcels, options);
    for (const { id } of rows) this.#waiting.delete(id);
    waiters.pop()?.resolve(posted.delivery.then((delivery) => ({ parts: parcels.length, delivery })));
    for (const { resolve } of waiters) resolve({ parts: 0 });
    return 0;
  }

  #waitersIn(lane: string): number[] {
    return [...this.#waiting].flatMap(([id, waiter]) => (waiter.lane === lane ? id : []));
  }

  /** Lets go of those whose messages another gateway has answered. */
  #dismiss(ids: number[]): void {
    for (const id of ids) {
      this.#waiting.get(id)?.resolve({ parts: 0 });
      this.#waiting.delete(id);
    }
  }
}

const isPlainText = ({ inbound }: Queued): boolean =>
  !inbound.text.startsWith("/") &&
  !inbound.press &&
  !inbound.quote &&
  !inbound.background &&
  !inbound.attachments?.length;

/** The first rows that are plain text from one sender in one chat, and so can be answered as one. */
function burstOf(rows: Queued[]): Queued[] {
  // A turn that was cut off keeps its rows, since an answer that it stored says nothing to later ones.
  if (rows[0]?.state === "running") return rows.filter(({ state }) => state === "running");
  const sourceOf = ({ inbound: { conversation: it } }: Queued): string =>
    [it.channel, it.accountId, it.chatId, it.senderId].join("\n");
  const end = rows.findIndex((row) => !isPlainText(row) || sourceOf(row) !== sourceOf(rows[0] ?? row));
  return end === -1 ? rows : rows.slice(0, end);
}

export const queueOf = memoize((host: Host) => new Queue(host));
