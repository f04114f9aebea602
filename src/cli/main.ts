#!/usr/bin/env node
import { needsSupervisor } from "../supervisor/needed.ts";

// The supervisor stays in memory for as long as the gateway runs, so it loads nothing of the command line.
const argv = process.argv.slice(2);
if (needsSupervisor(argv)) import("../supervisor/supervise.ts").then(({ supervise }) => supervise());
else import("./program.ts").then(({ runCli }) => runCli(argv));
