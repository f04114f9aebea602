import { readdirSync, readFileSync } from "node:fs";

export function report(figure: string, value: number, unit: string): void {
  console.log(`  ${figure.padEnd(64)}${String(Number(value.toPrecision(3))).padStart(9)} ${unit}`);
}

/** Unlike a measure, a count is not rounded. */
export function reportCounts(heading: string, counts: Record<string, number>): void {
  console.log(`  ${heading}`);
  for (const [figure, count] of Object.entries(counts))
    console.log(`    ${figure.padEnd(62)}${String(count).padStart(9)}`);
}

export async function timed(action: () => unknown): Promise<number> {
  const start = performance.now();
  await action();
  return performance.now() - start;
}

export function percentile(values: number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(Math.floor(values.length * share), values.length - 1)] as number;
}

/** The median time of `runs` calls, one after another, in milliseconds. */
export async function medianMs(runs: number, action: (run: number) => unknown): Promise<number> {
  const times: number[] = [];
  for (let run = 0; run < runs; run++) times.push(await timed(() => action(run)));
  return percentile(times, 0.5);
}

/** Calls `action` `total` times from `clients` loops, and resolves to the calls per second. */
export async function rate(total: number, clients: number, action: (serial: number) => unknown): Promise<number> {
  let serial = 0;
  const client = async (): Promise<void> => {
    while (serial < total) await action(serial++);
  };
  return (total / (await timed(() => Promise.all(Array.from({ length: clients }, client))))) * 1000;
}

/** Reports the CPU that the process tree of `pid` spends on one of `total` calls, after as many to warm up. */
export async function reportCpuEach(
  pid: number,
  figure: string,
  total: number,
  action: (serial: number) => unknown,
): Promise<void> {
  await rate(total, 8, action);
  const before = usageOf(pid).cpuMs;
  await rate(total, 8, (serial) => action(total + serial));
  report(`${figure}, CPU each`, (usageOf(pid).cpuMs - before) / total, "ms");
}

export interface Usage {
  cpuMs: number;
  /** Proportional set size. */
  memoryMiB: number;
  openFiles: number;
}

/** What a process and all those under it have used. Linux only. */
export function usageOf(pid: number): Usage {
  const read = (file: string): string => readFileSync(`/proc/${pid}/${file}`, "utf8");
  const [userTicks = 0, systemTicks = 0] = read("stat").replace(/.*\) /, "").split(" ").slice(11, 13).map(Number);
  const own: Usage = {
    cpuMs: (userTicks + systemTicks) * 10,
    memoryMiB: Number(/^Pss:\s+(\d+)/m.exec(read("smaps_rollup"))?.[1]) / 1024,
    openFiles: readdirSync(`/proc/${pid}/fd`).length,
  };
  const children = read(`task/${pid}/children`).split(" ").filter(Boolean).map(Number);
  return children.map(usageOf).reduce(
    (a, b) => ({
      cpuMs: a.cpuMs + b.cpuMs,
      memoryMiB: a.memoryMiB + b.memoryMiB,
      openFiles: a.openFiles + b.openFiles,
    }),
    own,
  );
}
