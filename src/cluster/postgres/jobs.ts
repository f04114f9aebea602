import type PgBoss from "pg-boss";
import { messageOf } from "../../core/errors.ts";
import type { Logger } from "../../core/log.ts";
import type { Undo } from "../../core/scope.ts";
import { connectionConfig } from "../../store/postgres.ts";

const QUEUE = "recurring";
/** pg-boss knows that an interval has had its job only while it keeps that job, so this outlasts the longest one. */
const KEEP_SECONDS = 22 * 86_400;
const POLL_SECONDS = 10;

interface Started {
  boss: PgBoss;
  worker: string;
}

/** Recurring work. Every gateway offers each job on time, pg-boss accepts one offer an interval, and one gateway runs it. */
export class Jobs {
  readonly #url: string;
  readonly #log: Logger;
  readonly #work = new Map<string, () => Promise<unknown>>();
  #started?: Promise<Started>;

  constructor(url: string, log: Logger) {
    this.#url = url;
    this.#log = log;
  }

  every(name: string, everyMs: number, work: () => Promise<unknown>): Undo {
    const offer = (): Promise<void> =>
      this.#offer(name, Math.ceil(everyMs / 1000)).catch((error: unknown) =>
        this.#log.error(`The job "${name}" is left out this time: ${messageOf(error)}`),
      );
    const timer = setInterval(offer, everyMs).unref();
    this.#work.set(name, work);
    return () => {
      clearInterval(timer);
      this.#work.delete(name);
    };
  }

  async close(): Promise<void> {
    const started = await this.#started?.catch(() => undefined);
    await started?.boss.stop({ graceful: false });
  }

  async #offer(name: string, singletonSeconds: number): Promise<void> {
    this.#started ??= this.#start();
    const { boss, worker } = await this.#started;
    if (await boss.send(QUEUE, { name }, { singletonKey: name, singletonSeconds, retryLimit: 0 }))
      boss.notifyWorker(worker);
  }

  async #start(): Promise<Started> {
    const { default: Boss } = await import("pg-boss");
    const { connectionString } = connectionConfig(this.#url);
    const options = { schema: "pulseclaw_jobs", max: 1, schedule: false, archiveCompletedAfterSeconds: KEEP_SECONDS };
    const boss = new Boss({ connectionString, ...options });
    boss.on("error", (error) => this.#log.debug(`pg-boss: ${messageOf(error)}`));
    try {
      await boss.start();
      await boss.createQueue(QUEUE);
      const polling = { batchSize: 100, pollingIntervalSeconds: POLL_SECONDS };
      const worker = await boss.work<{ name: string }>(QUEUE, polling, async (jobs) => {
        // Not awaited, or one agent's long heartbeat would hold up every other job.
        for (const { data } of jobs) void this.#work.get(data.name)?.();
      });
      return { boss, worker };
    } catch (error) {
      this.#started = undefined;
      await boss.stop({ graceful: false });
      throw error;
    }
  }
}
