import { setTimeout as sleep } from "node:timers/promises";
import { Home, toolSource } from "../test/support/home.ts";
import { percentile, rate, report, timed, usageOf } from "./measure.ts";

const PLUGINS = 20;
/** Two processes of one program differ by more than containment costs, so there are several of each kind. */
const PAIRS = 4;
const ROUNDS = 25;
const CALLS = 200;

interface Subject {
  home: Home;
  callMs: number[];
}

/** The cost of the supervisor and its pulse. Each call goes to another plugin than the last, which is their worst case. */
export default async function (): Promise<void> {
  const [supervised, bare]: [Subject[], Subject[]] = [[], []];
  for (let pair = 0; pair < PAIRS; pair++) {
    supervised.push(await start({}));
    bare.push(await start({ NODE_OPTIONS: "--inspect=127.0.0.1:0" }));
  }
  const inTurn = supervised.flatMap((subject, pair) => [subject, bare[pair] as Subject]);
  const compare = (figure: string, unit: string, read: (subjects: Subject[]) => number): void => {
    report(`${figure}, with a supervisor`, read(supervised), unit);
    report("  without one, as under a debugger", read(bare), unit);
  };

  await sleep(1000);
  compare("memory at rest", "MiB", (subjects) => totalOf(subjects, "memoryMiB") / PAIRS);

  for (const { home } of inTurn) await rate(10_000, 8, (serial) => call(home, serial));
  const cpuBefore = new Map([supervised, bare].map((subjects) => [subjects, totalOf(subjects, "cpuMs")]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const { home, callMs } of inTurn) {
      for (let serial = 0; serial < CALLS; serial++) callMs.push(await timed(() => call(home, serial)));
    }
  }
  compare("a tool call over HTTP, one at a time", "ms", (subjects) =>
    percentile(
      subjects.flatMap(({ callMs }) => callMs),
      0.5,
    ),
  );
  compare(
    "its CPU",
    "ms",
    (subjects) => (totalOf(subjects, "cpuMs") - (cpuBefore.get(subjects) ?? 0)) / (PAIRS * ROUNDS * CALLS),
  );
  for (const { home } of inTurn) await home.dispose();
}

async function start(env: object): Promise<Subject> {
  const home = await Home.create();
  Object.assign(home.env, env);
  for (let at = 0; at < PLUGINS; at++)
    home.plugin(`p${at}`, { register: toolSource(`echo${at}`, "return params.text;") });
  return { home: await home.start(), callMs: [] };
}

const call = (home: Home, serial: number): Promise<string> => home.toolText(`echo${serial % PLUGINS}`, { text: "hi" });

function totalOf(subjects: Subject[], figure: "cpuMs" | "memoryMiB"): number {
  return subjects.reduce((sum, { home }) => sum + usageOf(home.child.pid)[figure], 0);
}
