import type { ChildProcess, ChildProcessWithoutNullStreams } from "node:child_process";
import { timerDelay, waitAtMost } from "./deadline.ts";
import { messageOf, Problem, systemCodeOf } from "./errors.ts";
import { findProgram } from "./files.ts";
import { signalTree, tether } from "./tether.ts";

const DEFAULT_MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
const GRACE_MS = 1000;

/** Runs its arguments with a `cat` on each of the three streams, and exits with their code, which leaves by descriptor 4. */
const BETWEEN_PIPES = `
relay() { command -p cat; }
exec 3>&1
exit "$({ { { relay | exec "$@" 3>&- 4>&-; echo $? >&4; } | relay >&3; } 2>&1 | relay >&2; } 4>&1)"`;

export interface StartOptions {
  cwd?: string;
  /** The whole environment. Absent means this process's. */
  env?: NodeJS.ProcessEnv;
}

export interface RunOptions extends StartOptions {
  timeoutMs: number;
  /** Stops a program that has printed nothing for this long. */
  idleTimeoutMs?: number;
  /** For each of the two streams. */
  maxOutputBytes?: number;
  /** What passing `maxOutputBytes` does: `stop` the program (the default), or `truncate` its output and let it run. */
  onOverflow?: "stop" | "truncate";
  /** Lets it open `/dev/stdout` and its like, which Linux refuses for the sockets that Node gives a child. */
  hasRealPipes?: boolean;
  input?: string | Uint8Array;
  signal?: AbortSignal;
  onOutput?(text: string, stream: "stdout" | "stderr"): void;
}

export type StopReason = "timeout" | "idle" | "overflow" | "aborted";

export interface ProgramResult {
  pid?: number;
  stdout: string;
  stderr: string;
  /** `null` when a signal ended it. */
  code: number | null;
  signal: NodeJS.Signals | null;
  /** Why we ended it, if we did. */
  stopped?: StopReason;
  /** How much was printed past `maxOutputBytes`, if anything was. */
  stdoutTruncatedBytes?: number;
  stderrTruncatedBytes?: number;
}

const living = new Set<ChildProcess>();

/** Starts a program, without a shell, in a process group of its own that ends when this process does. */
export async function startProgram(
  command: string,
  args: readonly string[],
  { cwd, env }: StartOptions = {},
): Promise<ChildProcessWithoutNullStreams> {
  const { spawn } = await import("node:child_process");
  const child = await new Promise<ChildProcessWithoutNullStreams>((resolve, reject) => {
    const starting = spawn(command, args, { cwd, env, detached: process.platform !== "win32", windowsHide: true });
    starting.once("spawn", () => resolve(starting)).on("error", reject);
  }).catch((cause: unknown) => {
    if (systemCodeOf(cause) === "E2BIG") {
      const what = `An argument or a variable for "${command}" is too large for a command line`;
      throw new Problem("BAD_INPUT", what, { fix: "Pass it as stdin, or in a file.", cause });
    }
    if (systemCodeOf(cause) !== "ENOENT") {
      throw new Problem("UPSTREAM_FAILED", `Cannot start "${command}": ${messageOf(cause)}`, { cause });
    }
    const what = `The program "${command}"${cwd ? `, or the folder ${cwd},` : ""} was not found`;
    throw new Problem("NOT_FOUND", what, { fix: "Install it, or give its full path.", cause });
  });
  // A program may exit without reading its input.
  child.stdin.on("error", () => {});
  tether(child);
  living.add(child);
  child.once("close", () => living.delete(child));
  return child;
}

/** Ends a program from `startProgram` and all that it started: politely, and after a second by force. */
export async function endProcessTree(child: ChildProcess): Promise<void> {
  const closed = living.has(child) ? new Promise((resolve) => child.once("close", resolve)) : Promise.resolve();
  signalTree(child, "SIGTERM");
  await waitAtMost(closed, GRACE_MS);
  signalTree(child, "SIGKILL");
  // A descendant that left the group may still hold the pipes.
  for (const stream of child.stdio) stream?.destroy();
  await closed;
}

/** Runs a program to its end. It rejects only if the program cannot be started; the result tells the rest. */
export async function runProgram(
  command: string,
  args: readonly string[],
  options: RunOptions,
): Promise<ProgramResult> {
  const { timeoutMs, idleTimeoutMs, maxOutputBytes = DEFAULT_MAX_OUTPUT_BYTES, signal } = options;
  const result: ProgramResult = { stdout: "", stderr: "", code: null, signal: null };
  if (signal?.aborted) return { ...result, stopped: "aborted" };

  // A missing program is started directly, for the better error.
  const isRelayed =
    options.hasRealPipes && process.platform === "linux" && findProgram(command, options.env?.PATH, options.cwd);
  const child = await (isRelayed
    ? startProgram("/bin/sh", ["-c", BETWEEN_PIPES, "sh", command, ...args], options)
    : startProgram(command, args, options));
  let ending: Promise<void> | undefined;
  const stop = (reason: StopReason): void => {
    result.stopped ??= reason;
    ending ??= endProcessTree(child);
  };
  const abort = (): void => stop("aborted");
  const deadline = setTimeout(stop, timerDelay(timeoutMs), "timeout");
  const silence = idleTimeoutMs ? setTimeout(stop, timerDelay(idleTimeoutMs), "idle") : undefined;
  if (signal?.aborted) abort();
  signal?.addEventListener("abort", abort);

  for (const name of ["stdout", "stderr"] as const) {
    const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
    let room = maxOutputBytes;
    child[name].on("data", (chunk: Buffer) => {
      silence?.refresh();
      const text = decoder.decode(chunk.subarray(0, Math.max(room, 0)), { stream: true });
      result[name] += text;
      if (text) options.onOutput?.(text, name);
      room -= chunk.length;
      if (room >= 0) return;
      result[`${name}TruncatedBytes`] = -room;
      if (options.onOverflow !== "truncate") stop("overflow");
    });
  }
  child.stdin.end(options.input);

  await new Promise((resolve) => child.once("close", resolve));
  clearTimeout(deadline);
  clearTimeout(silence);
  signal?.removeEventListener("abort", abort);
  await ending;
  return { ...result, pid: child.pid, code: child.exitCode, signal: child.signalCode };
}
