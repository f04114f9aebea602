import { AsyncLocalStorage } from "node:async_hooks";
import { formatDuration, withDeadline } from "./deadline.ts";
import { detailsOf, messageOf, Problem } from "./errors.ts";
import type { Logger } from "./log.ts";
import type { Contributions, Entry, Kind } from "./registry.ts";
import { type Awaitable, isThenable } from "./values.ts";

export type Undo = () => void;

export const CORE_ID = "gateway";
export const DEFAULT_INSTANCE = "default";

const CLEAN_UP_TIMEOUT_MS = 5000;
const MOST_WARNINGS = 50;

export interface ScopeOptions {
  id: string;
  instance?: string;
  /** Position in load order. The core's own scope is 0. */
  order: number;
  log: Logger;
  /** Blanks secrets out of what status shows. */
  redact?(text: string): string;
}

export interface CallStats {
  calls: number;
  errors: number;
  totalMs: number;
  lastError?: string;
}

const running = new AsyncLocalStorage<Scope>();

/** The scope whose code is running now, or that set off the timer, promise or socket that is. */
export function currentScope(): Scope | undefined {
  return running.getStore();
}

let onSwitch: ((scope: Scope) => void) | undefined;

/** Has `listener` told whose code is about to run, each time that a call enters a scope or returns to a plugin's. */
export function watchScopes(listener: (scope: Scope) => void): void {
  onSwitch = listener;
}

/** Owns what one load of one plugin registered and started, and is the only way into its code. */
export class Scope {
  readonly id: string;
  readonly instance: string;
  readonly log: Logger;
  order: number;
  readonly entries = new Set<Entry>();
  /** What the plugin asked for and did not get. Status shows these. */
  readonly warnings = new Set<string>();
  readonly stats: CallStats = { calls: 0, errors: 0, totalMs: 0 };
  /** Set by the registry while the scope is mounted. */
  onChange?: (kind: Kind) => void;
  /** Set by whoever loaded the code, and may know more of its errors than they say. */
  explain?: (error: unknown) => unknown;

  readonly #cleanUps = new Set<{ label: string; run: () => Awaitable<unknown> }>();
  readonly #waitingForIdle: (() => void)[] = [];
  readonly #redact: (text: string) => string;
  #callsInFlight = 0;
  #closed = false;

  constructor({ id, instance = DEFAULT_INSTANCE, order, log, redact = String }: ScopeOptions) {
    this.id = id;
    this.instance = instance;
    this.order = order;
    this.log = log;
    this.#redact = redact;
  }

  get isCore(): boolean {
    return this.order === 0;
  }

  get isMounted(): boolean {
    return this.onChange !== undefined;
  }

  get closed(): boolean {
    return this.#closed;
  }

  /** How a sentence starts that is about this scope. */
  get title(): string {
    return this.isCore ? "The gateway" : `Plugin "${this.id}"`;
  }

  add<K extends Kind>(kind: K, item: Contributions[K]): Undo {
    if (this.#closed) throw new Problem("CONFLICT", `${this.title} registered a ${kind} after it was unloaded.`);
    const entry = { kind, item, scope: this } as Entry;
    this.entries.add(entry);
    this.onChange?.(kind);
    return () => {
      if (this.entries.delete(entry)) this.onChange?.(kind);
    };
  }

  /** Has `run` called when the scope closes. The undo forgets it without calling it. */
  onClose(label: string, run: () => Awaitable<unknown>): Undo {
    const cleanUp = { label, run };
    this.#cleanUps.add(cleanUp);
    return () => void this.#cleanUps.delete(cleanUp);
  }

  countError(description: string): void {
    this.stats.errors++;
    this.stats.lastError = this.#redact(description);
  }

  warn(warning: string): void {
    const text = this.#redact(warning);
    if (this.warnings.has(text) || this.warnings.size >= MOST_WARNINGS) return;
    this.warnings.add(text);
    this.log.warn(text);
  }

  /** Runs `action`, and all that it sets off, under this scope's identity. */
  run<T>(action: () => T): T {
    onSwitch?.(this);
    try {
      return running.run(this, action);
    } finally {
      const caller = currentScope();
      if (caller && !caller.isCore) onSwitch?.(caller);
    }
  }

  /** Calls the plugin's code: under its identity, counted, and with a deadline. `what` reads like `tool "search"`. */
  async call<T>(what: string, timeoutMs: number, action: () => Awaitable<T>): Promise<T> {
    const startedAt = performance.now();
    this.#callsInFlight++;
    try {
      const result = this.run(action);
      if (!isThenable(result)) return result;
      return await withDeadline(result as Promise<T>, timeoutMs, () => this.#timedOut(what, timeoutMs));
    } catch (thrown) {
      const error = this.explain?.(thrown) ?? thrown;
      this.countError(`${what}: ${messageOf(error)}`);
      throw error;
    } finally {
      this.stats.calls++;
      this.stats.totalMs += performance.now() - startedAt;
      if (--this.#callsInFlight === 0) for (const wake of this.#waitingForIdle.splice(0)) wake();
    }
  }

  /** Resolves when no call is in flight. */
  async idle(): Promise<void> {
    if (this.#callsInFlight > 0) await new Promise<void>((resolve) => this.#waitingForIdle.push(resolve));
  }

  /** Runs the clean-ups, newest first, and carries on past any that fail. */
  async close(): Promise<void> {
    if (this.#closed) return;
    this.#closed = true;
    for (const { label, run } of [...this.#cleanUps].reverse()) {
      await this.call(label, CLEAN_UP_TIMEOUT_MS, run).catch((error: unknown) => {
        this.log.error(`${label} failed: ${detailsOf(error)}`);
      });
    }
    this.#cleanUps.clear();
  }

  #timedOut(what: string, timeoutMs: number): Problem {
    return new Problem("TIMED_OUT", `${this.title} timed out: ${what} took more than ${formatDuration(timeoutMs)}.`);
  }
}
