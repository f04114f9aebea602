import { writeFile } from "node:fs/promises";
import path from "node:path";
import { Problem } from "../../core/errors.ts";
import { runProgram } from "../../core/run-program.ts";
import type { Job } from "./request.ts";

const TIMEOUT_MS = 15 * 60_000;
const MOST_ERROR_LINES = 12;

/** npm's own defaults wait more than a minute to say that a registry is down. */
const NPM_FLAGS = [
  "--no-audit",
  "--no-fund",
  "--no-update-notifier",
  "--loglevel=error",
  "--fetch-retry-mintimeout=500",
  "--fetch-retry-factor=2",
];
const NPM_CHATTER =
  /^$|complete log of this run|^(?:syscall|errno|stack) |^\s*at |Note that you can also|tarball, folder/;

/**
 * For a dependency from git, npm starts a second npm under that repository's own settings, and before version 11 it
 * runs the `prepare` script even when told to run none. No option stops either, so this is loaded into npm.
 */
const SKIP_PREPARING = `
const processes = require("node:child_process");
const { spawn } = processes;
processes.spawn = (command, args, options) =>
  options?.env?.npm_lifecycle_event === "prepare" || options?.env?._PACOTE_NO_PREPARE_
    ? spawn(process.execPath, ["--eval", ""], { stdio: options.stdio })
    : spawn(command, args, options);
`;

type Caller = Pick<Job, "signal"> & { env?: NodeJS.ProcessEnv };

/** The environment in which npm, run in `dir`, runs nothing from a git repository. */
export async function withoutPreparing(dir: string): Promise<NodeJS.ProcessEnv> {
  const file = path.join(dir, "skip-preparing.cjs");
  await writeFile(file, SKIP_PREPARING);
  const NODE_OPTIONS = `${process.env.NODE_OPTIONS ?? ""} --require ${JSON.stringify(file)}`;
  return { NODE_OPTIONS, npm_lifecycle_event: undefined };
}

async function run(command: string, args: string[], cwd: string, doing: string, caller: Caller): Promise<string> {
  const env = { ...process.env, GIT_TERMINAL_PROMPT: "0", ...caller.env };
  const { code, stdout, stderr, stopped } = await runProgram(command, args, {
    cwd,
    env,
    signal: caller.signal,
    timeoutMs: TIMEOUT_MS,
    onOverflow: "truncate",
  });
  if (code === 0) return stdout;
  if (stopped === "aborted") throw new Problem("CANCELLED", `${doing} was cancelled.`);
  const lines = (stderr || stdout).split("\n").map((line) => line.replace(/^npm (?:error|ERR!)(?: 404)?/, "").trim());
  const cause = stopped
    ? "it took more than 15 minutes"
    : lines
        .filter((line) => !NPM_CHATTER.test(line))
        .slice(0, MOST_ERROR_LINES)
        .join("\n  ");
  throw new Problem("INSTALL_FAILED", withoutPassword(`${doing} failed:\n  ${cause}`));
}

export const withoutPassword = (text: string): string => text.replaceAll(/(?<=https?:\/\/)[^\s/@]+@/g, "");

/** Runs the user's own npm, so that their registries and logins apply. `doing` reads like `Fetching weather`. */
export function npm(args: string[], cwd: string, doing: string, caller: Caller): Promise<string> {
  return run(
    "npm",
    [`--prefix=${cwd}`, "--ignore-scripts", "--global=false", ...NPM_FLAGS, ...args],
    cwd,
    doing,
    caller,
  );
}

export function git(args: string[], cwd: string, doing: string, caller: Caller): Promise<string> {
  return run("git", args, cwd, doing, caller);
}
