import { execSync } from "node:child_process";

/** What it prints goes to stderr, since `npm pack` and the gateway have stdout. */
export const run = (command) => execSync(command, { stdio: ["ignore", process.stderr, process.stderr] });

export const install = () => run("npm ci --global=false --include=dev --ignore-scripts --loglevel=error");
