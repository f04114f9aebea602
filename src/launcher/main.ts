#!/usr/bin/env node
import path from "node:path";
import { needsSupervisor } from "../supervisor/needed.ts";
import { openCodeCache } from "./code-cache.ts";

// This file is built alone. A gateway waits for its supervisor to start, which therefore opens no other file.

const argv = process.argv.slice(2);

if (needsSupervisor(argv)) import("../supervisor/supervise.ts").then(({ supervise }) => supervise());
else {
  openCodeCache(argv);
  const { runCli }: typeof import("../cli/program.ts") = require(path.join(import.meta.dirname, "program.cjs"));
  runCli(argv);
}
