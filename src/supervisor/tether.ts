import { type ChildProcess, type SpawnOptions, spawn } from "node:child_process";

/** The shell's `read` returns when the last process holding the other end of its input is gone, however it went. */
const KILL_GROUP_AT_EOF = 'read _; kill -KILL "-$0"';

/**
 * Starts a program that cannot outlive this process, even if this one gets SIGKILL while that one is in an endless
 * loop. Whatever the program has started ends with it.
 */
export function spawnTethered(command: string, args: string[], options: SpawnOptions): ChildProcess {
  // Windows ends a process's children by itself.
  if (process.platform === "win32") return spawn(command, args, options);
  const child = spawn(command, args, { ...options, detached: true });
  if (child.pid === undefined) return child;
  const tether = spawn("/bin/sh", ["-c", KILL_GROUP_AT_EOF, String(child.pid)], {
    detached: true,
    env: {},
    stdio: ["pipe", "ignore", "ignore"],
  });
  tether.unref();
  child.once("exit", () => tether.stdin.destroy());
  return child;
}

/** How a process ended, to follow its name in a sentence. */
export function describeExit(code: number | null, signal: NodeJS.Signals | null): string {
  if (signal === "SIGABRT") return "ran out of memory or aborted (SIGABRT)";
  if (signal === "SIGKILL" || signal === "SIGTERM") return `was killed (${signal})`;
  return signal ? `crashed (${signal})` : `exited with code ${code}`;
}
