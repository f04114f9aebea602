import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { outcomesOf } from "../test/channels/storm.ts";
import { startFleet, storm } from "../test/storage/fleet.ts";
import { hasPostgres, query, startPostgres } from "../test/storage/postgres-server.ts";
import { startModel } from "../test/support/mock-model.ts";
import { percentile, rate, report, reportCounts, timed, usageOf } from "./measure.ts";

const MODEL_MS = 200;
const CLIENTS_EACH = 10;
const TURNS_EACH = 400;
const FAULTS = ["kill", "pause", "database", "kill", "pause", "kill", "database", "kill"];

type Fleet = Awaited<ReturnType<typeof startFleet>>;
type Postgres = Awaited<ReturnType<typeof startPostgres>>;

export default async function (): Promise<void> {
  if (!hasPostgres) return console.log("  Skipped: install the Debian package postgresql.");
  const postgres = await startPostgres({ fsync: "on", shared_preload_libraries: "pg_stat_statements" });
  const model = await startModel({ record: false });
  try {
    await query(postgres.url, "CREATE EXTENSION pg_stat_statements");
    model.script = () => sleep(MODEL_MS);
    const withFleet = async (size: number, measure: typeof turns): Promise<void> => {
      const fleet = await startFleet(size, await postgres.newDatabase(), model.config);
      await measure(postgres, fleet).finally(fleet.dispose);
    };
    for (const size of [1, 2, 3]) await withFleet(size, turns);
    await withFleet(3, faults);
  } finally {
    model.close();
    await postgres.dispose();
  }
}

async function workOf(postgres: Postgres): Promise<Record<"statements" | "commits" | "walBytes" | "cpuMs", number>> {
  const [row] = await query(
    postgres.url,
    `SELECT SUM(calls) AS statements, pg_snapshot_xmax(pg_current_snapshot()) AS commits,
      pg_current_wal_lsn() - '0/0' AS wal FROM pg_stat_statements`,
  );
  // A connection's process that ends while it is read cannot be measured, and afterwards its parent has its time.
  await sleep(200);
  const stat = readFileSync(`/proc/${postgres.child.pid}/stat`, "utf8").replace(/.*\) /, "").split(" ");
  const cpuMs = usageOf(postgres.child.pid).cpuMs + (Number(stat[13]) + Number(stat[14])) * 10;
  return { statements: Number(row.statements), commits: Number(row.commits), walBytes: Number(row.wal), cpuMs };
}

/** A turn is a webhook's message, stored, answered and sent. Each session's turns go to the gateways in rotation. */
async function turns(postgres: Postgres, fleet: Fleet): Promise<void> {
  const size = fleet.homes.length;
  const [clients, total] = [CLIENTS_EACH * size, TURNS_EACH * size];
  const times: number[] = [];
  const run = (count: number, tag: string): Promise<number> =>
    rate(count, clients, async (serial) => {
      const post = (): Promise<boolean> =>
        fleet.post(fleet.homes[serial % size], `s${serial % 199}`, `${tag} ${serial}`);
      times.push(await timed(post));
    });
  await run(clients * 5, "warm");
  times.length = 0;
  fleet.pigeon.sent.length = 0;
  const gatewayCpuMs = (): number => fleet.homes.reduce((sum, home) => sum + usageOf(home.child.pid).cpuMs, 0);
  const [before, cpuBefore] = [await workOf(postgres), gatewayCpuMs()];
  const perSecond = await run(total, "turn");
  const after = await workOf(postgres);
  if (fleet.pigeon.sent.length !== total) throw new Error(`${fleet.pigeon.sent.length} of ${total} were answered.`);

  const name = `gateways ${size}, clients ${clients}`;
  report(`${name}: turns a second`, perSecond, "/s");
  report(`${name}: median time beyond the model's ${MODEL_MS} ms`, percentile(times, 0.5) - MODEL_MS, "ms");
  report(`${name}: gateway CPU a turn`, (gatewayCpuMs() - cpuBefore) / total, "ms");
  report(`${name}: database CPU a turn`, (after.cpuMs - before.cpuMs) / total, "ms");
  report(`${name}: statements a turn`, (after.statements - before.statements) / total, "");
  report(`${name}: writing transactions a turn`, (after.commits - before.commits) / total, "");
  report(`${name}: write-ahead log a turn`, (after.walBytes - before.walBytes) / total / 1024, "KiB");
}

async function faults(postgres: Postgres, fleet: Fleet): Promise<void> {
  const { failoverMs, ...counts } = await storm(fleet, postgres, { senders: 200, each: 25, faults: FAULTS });
  reportCounts(`5,000 messages through ${FAULTS.length} faults`, outcomesOf(counts));
  for (const [fault, ms] of Object.entries(failoverMs))
    report(`longest absence of the polling account: ${fault}`, (ms as number) / 1000, "s");
}
