// A 10-step workflow from the command line, and what a step costs beyond its program.
// Set LOBSTER_CLI to the `bin/lobster.js` of an installed @clawdbot/lobster to time it on the same file.
import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import { CLI, Home, writeFiles } from "../test/support/home.ts";

const ROUNDS = 11;
const SCRIPT = "echo '[1,2,3]'";
const execute = promisify(execFile);

async function medianMs(work: () => Promise<unknown>): Promise<number> {
  const times: number[] = [];
  await work();
  for (let round = 0; round < ROUNDS; round++) {
    const startedAt = performance.now();
    await work();
    times.push(performance.now() - startedAt);
  }
  return times.sort((a, b) => a - b)[ROUNDS >> 1] as number;
}

const home = await Home.create({ tools: { alsoAllow: ["lobster"] } });
const node = (...args: string[]): Promise<unknown> => execute(process.execPath, args, { env: home.env });
const figures: Record<string, number> = {};

function workflowOf(stepCount: number): string {
  const steps = Array.from({ length: stepCount }, (_, at) => ({
    id: `s${at}`,
    run: SCRIPT,
    stdin: at > 0 ? `$s${at - 1}.json` : undefined,
  }));
  return path.join(writeFiles(home.root, { [`${stepCount}.lobster`]: { steps } }), `${stepCount}.lobster`);
}

try {
  const ten = workflowOf(10);
  figures["10 steps, pulseclaw workflows run"] = await medianMs(() => node(CLI, "workflows", "run", ten));
  const lobster = process.env.LOBSTER_CLI;
  if (lobster) figures["10 steps, lobster run"] = await medianMs(() => node(lobster, "run", "--file", ten));

  await home.start();
  const programMs = await medianMs(() => execute("/bin/sh", ["-c", SCRIPT]));
  figures["the program of one step, started by Node"] = programMs;
  for (const stepCount of [10, 100]) {
    const call = { action: "run", pipeline: workflowOf(stepCount) };
    const totalMs = await medianMs(async () => {
      const { body, text } = await home.invoke("lobster", call);
      if (body.result?.details.status !== "ok") throw new Error(text);
    });
    figures[`${stepCount} steps, as a tool call`] = totalMs;
    figures[`overhead a step, of ${stepCount}`] = totalMs / stepCount - programMs;
  }
} finally {
  await home.dispose();
}

for (const [name, ms] of Object.entries(figures)) console.log(`${name.padEnd(44)}${ms.toFixed(1).padStart(8)} ms`);
