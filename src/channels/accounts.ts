import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { backoffMs } from "../core/backoff.ts";
import { formatDuration, untilAborted, waitAtMost } from "../core/deadline.ts";
import { detailsOf, messageOf } from "../core/errors.ts";
import { KeyedQueue } from "../core/keyed-queue.ts";
import { memoize } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import type { AccountReport } from "./channel.ts";
import { isUsable, type Line, linesOf } from "./find.ts";
import { accountSection } from "./settings.ts";

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 5 * 60_000;
/** An account that ran this long was healthy, so its next failure starts the backoff afresh. */
const HEALTHY_AFTER_MS = 60_000;
const STOP_TIMEOUT_MS = 3000;

export interface Health extends AccountReport {
  running: boolean;
  /** True while it waits for the gateway that runs it to stop. */
  standby?: boolean;
  restarts: number;
  lastStartAt?: number;
  nextStartAt?: number;
}

interface Runner {
  line: Line;
  section: unknown;
  health: Health;
  stop(): Promise<void>;
}

export const keyOf = ({ channel, account }: Line): string => `${channel.id}/${account.id}`;

/** Keeps the accounts that hold a connection running, and in step with the config and the loaded plugins. */
class Accounts {
  readonly #host: Host;
  readonly #runners = new Map<string, Runner>();
  readonly #changes = new KeyedQueue();
  #isStopped = false;
  /** Called when this gateway has come to hold an account. */
  onClaim?: () => void;

  constructor(host: Host) {
    this.#host = host;
  }

  healthOf(line: Line): Health | undefined {
    return this.#runners.get(keyOf(line))?.health;
  }

  /** Whether this is the gateway that runs the account with this key. */
  isHere(key: string): boolean {
    const health = this.#runners.get(key)?.health;
    return health !== undefined && !health.standby;
  }

  /** The ids of the plugins that have an account to run, on whichever gateway. */
  plugins(isCounted = (_health: Health): boolean => true): Set<string> {
    return new Set([...this.#runners.values()].flatMap(({ line, health }) => (isCounted(health) ? line.scope.id : [])));
  }

  sync(): Promise<void> {
    return this.#changes.enqueue("accounts", async () => {
      const wanted = new Map((await this.#linesToRun()).map((line) => [keyOf(line), line]));
      const stale = [...this.#runners].filter(([key, { line, section }]) => {
        const next = wanted.get(key);
        return next?.channel !== line.channel || !isDeepStrictEqual(section, this.#sectionOf(next));
      });
      for (const [key] of stale) this.#runners.delete(key);
      await Promise.all(stale.map(([, runner]) => runner.stop()));
      for (const [key, line] of wanted) if (!this.#runners.has(key)) this.#runners.set(key, this.#start(line));
    });
  }

  stop(): Promise<void> {
    this.#isStopped = true;
    return this.sync();
  }

  async #linesToRun(): Promise<Line[]> {
    return this.#isStopped ? [] : (await linesOf(this.#host)).filter((line) => line.channel.run && isUsable(line));
  }

  /** Without the other accounts, whose changes must not cut this one's connection. */
  #sectionOf({ channel, account }: Line): unknown {
    return { ...accountSection(this.#host.config.current, channel.id, account.id), accounts: undefined };
  }

  #start(line: Line): Runner {
    const life = new AbortController();
    const health: Health = { running: false, restarts: 0 };
    const ended = this.#ownAndRun(line, health, life.signal);
    const stop = (): Promise<void> => {
      line.scope.run(() => life.abort());
      return waitAtMost(ended, STOP_TIMEOUT_MS);
    };
    return { line, health, stop, section: this.#sectionOf(line) };
  }

  /** Every gateway asks for every account. The one that holds it runs it, and the next in line takes over. */
  async #ownAndRun(line: Line, health: Health, signal: AbortSignal): Promise<void> {
    const { cluster, scope } = this.#host;
    const run = async (held: AbortSignal): Promise<void> => {
      delete health.standby;
      this.onClaim?.();
      const ended = this.#keepRunning(line, health, held);
      // A plugin that ignores the signal must not keep the account from its successor.
      await untilAborted(ended, held).catch(() => waitAtMost(ended, STOP_TIMEOUT_MS));
    };
    while (!signal.aborted) {
      if (cluster.isShared) Object.assign(health, { standby: true, running: false, connected: undefined });
      await cluster.hold(`account ${keyOf(line)}`, run, { signal, isApart: true }).catch((error: unknown) => {
        scope.log.debug(`Account ${keyOf(line)} cannot be claimed now: ${messageOf(error)}`);
        return sleep(FIRST_RETRY_MS, undefined, { signal }).catch(() => {});
      });
    }
  }

  async #keepRunning({ channel, account, scope }: Line, health: Health, signal: AbortSignal): Promise<void> {
    const report = (status: AccountReport): void => {
      const before = [health.connected, health.lastError];
      Object.assign(health, status, status.lastError ? { lastError: this.#host.log.redact(status.lastError) } : {});
      if (!isDeepStrictEqual(before, [health.connected, health.lastError])) {
        this.#host.activity.emit("broadcast", "channels.status", {
          channel: channel.id,
          accountId: account.id,
          ...health,
        });
      }
    };
    for (let failures = 0; !signal.aborted; failures++, health.restarts++) {
      const startedAt = Date.now();
      Object.assign(health, { running: true, lastStartAt: startedAt, nextStartAt: undefined });
      let why = "its connection ended";
      try {
        // Not `scope.call`: a reload waits for calls in flight, and this one lasts as long as the account.
        await scope.run(() => channel.run?.(account.id, signal, report));
      } catch (error) {
        why = messageOf(error);
        scope.log.debug(detailsOf(error));
      }
      health.running = false;
      if (signal.aborted) return;
      if (Date.now() - startedAt > HEALTHY_AFTER_MS) failures = 0;
      const delayMs = backoffMs(failures, FIRST_RETRY_MS, LONGEST_RETRY_MS);
      health.nextStartAt = Date.now() + delayMs;
      report({ connected: false, lastError: why });
      scope.log.error(
        `Account "${account.id}" of channel "${channel.id}" stopped, and starts again in ${formatDuration(delayMs)}: ${why}`,
      );
      await sleep(delayMs, undefined, { signal }).catch(() => {});
    }
  }
}

export const accountsOf = memoize((host: Host) => new Accounts(host));
