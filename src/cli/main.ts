#!/usr/bin/env node
import { needsSupervisor } from "../supervisor/needed.ts";

const argv = process.argv.slice(2);

async function runCommand(): Promise<void> {
  (await import("./code-cache.ts")).openCodeCache(argv);
  await (await import("./program.ts")).runCli(argv);
}

// The supervisor stays in memory for as long as the gateway runs, so it loads nothing of the command line.
if (needsSupervisor(argv)) import("../supervisor/supervise.ts").then(({ supervise }) => supervise());
else runCommand();
