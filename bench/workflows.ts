// A 10-step workflow from the command line, and what a step costs beyond its program.
// Set LOBSTER_CLI to the `bin/lobster.js` of an installed @clawdbot/lobster to time it on the same file.
import { execFile } from "node:child_process";
import path from "node:path";
import { promisify } from "node:util";
import { CLI, Home, writeFiles } from "../test/support/home.ts";
import { medianMs, report } from "./measure.ts";

const RUNS = 11;
const SCRIPT = "echo '[1,2,3]'";
const execute = promisify(execFile);

function writeWorkflow(folder: string, stepCount: number): string {
  const steps = Array.from({ length: stepCount }, (_, at) => ({
    id: `s${at}`,
    run: SCRIPT,
    stdin: at > 0 ? `$s${at - 1}.json` : undefined,
  }));
  const name = `${stepCount}.lobster`;
  return path.join(writeFiles(folder, { [name]: { steps } }), name);
}

export default async function (): Promise<void> {
  const home = await Home.create({ tools: { alsoAllow: ["lobster"] } });
  const timeCommand = (...args: string[]): Promise<number> =>
    medianMs(RUNS, () => execute(process.execPath, args, { env: home.env }));
  try {
    const ten = writeWorkflow(home.root, 10);
    report("10 steps, pulseclaw workflows run", await timeCommand(CLI, "workflows", "run", ten), "ms");
    const lobster = process.env.LOBSTER_CLI;
    if (lobster) report("10 steps, lobster run", await timeCommand(lobster, "run", "--file", ten), "ms");

    await home.start();
    // Timed in a bare Node, because starting a program takes longer from a large process such as this one.
    const loop = `const start = performance.now();
      for (let run = 0; run < 100; run++) child_process.execFileSync("/bin/sh", ["-c", process.argv[1]]);
      (performance.now() - start) / 100`;
    const programMs = Number((await execute(process.execPath, ["-p", loop, SCRIPT], { env: home.env })).stdout);
    report("one step's program, started by a bare Node", programMs, "ms");
    for (const stepCount of [10, 100]) {
      const call = { action: "run", pipeline: writeWorkflow(home.root, stepCount) };
      const totalMs = await medianMs(RUNS, async () => {
        const { body, text } = await home.invoke("lobster", call);
        if (body.result?.details.status !== "ok") throw new Error(text);
      });
      report(`${stepCount} steps, as a tool call`, totalMs, "ms");
      report(`overhead of a step, in a run of ${stepCount}`, totalMs / stepCount - programMs, "ms");
    }
  } finally {
    await home.dispose();
  }
}
