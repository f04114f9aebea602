import { KeyedQueue } from "../core/keyed-queue.ts";
import type { Undo } from "../core/scope.ts";

/** What gateways tell each other, by topic. Other parts add theirs by declaration merging. */
export interface News {
  /** This gateway is in touch with the others, after a time in which it may have missed news. It alone hears this. */
  joined: undefined;
}

export interface HoldOptions {
  /** Ends the wait, and is passed on to the work. */
  signal?: AbortSignal;
  /** The work is no part of the hold that set it off, and so does not fail with it. */
  isApart?: boolean;
}

/** What a gateway says of itself to the others. */
export interface Member {
  id: string;
  hostname: string;
  pid: number;
  version: string;
  startedAt: number;
  /** The version of each loaded plugin. */
  plugins: Record<string, string>;
}

/** The gateways that share one store, as one of them sees it. */
export interface Cluster {
  readonly id: string;
  /** False on SQLite, where there are no others. */
  readonly isShared: boolean;
  /**
   * Runs `work` when no gateway has other work under `key`, in the order of asking. If this gateway loses touch with
   * the others meanwhile, the work's signal aborts and the store refuses all that the work asks of it.
   */
  hold<T>(key: string, work: (signal: AbortSignal) => Promise<T>, options?: HoldOptions): Promise<T>;
  isHeld(key: string): Promise<boolean>;
  /** Whether `id` is another gateway, and one that is alive. */
  isPeer(id: string | null): Promise<boolean>;
  /** Tells the others, in order. One that is out of touch misses it. */
  tell<Topic extends keyof News>(topic: Topic, news: News[Topic]): void;
  on<Topic extends keyof News>(topic: Topic, listener: (news: News[Topic]) => unknown): Undo;
  /** Has one gateway do `work`, once in each interval. */
  every(name: string, everyMs: number, work: () => Promise<unknown>): Undo;
  /** Enters this gateway in the list of members. */
  introduce(member: Member): Promise<void>;
  members(): Promise<Member[]>;
}

/** The cluster of a gateway that has its store to itself. */
export function alone(): Cluster {
  const holds = new KeyedQueue();
  return {
    id: "",
    isShared: false,
    hold: (key, work, options) => holds.enqueue(key, () => work(options?.signal ?? new AbortController().signal)),
    isHeld: async (key) => holds.isBusy(key),
    isPeer: async () => false,
    tell() {},
    on: () => () => {},
    every(_name, everyMs, work) {
      const timer = setInterval(work, everyMs).unref();
      return () => clearInterval(timer);
    },
    introduce: async () => {},
    members: async () => [],
  };
}
