import type { ChildProcess } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { existsSync, readFileSync } from "node:fs";
import { lazy } from "./values.ts";

/**
 * A line lists the process groups that are alive, or gives a mark in place of the last one, whose bearers are then
 * killed. `read` fails once this process is gone, however it went. A sweep is repeated for those who fork meanwhile.
 */
const UNDERTAKER = `
sweep() {
  [ -z "$mark" ] || for _ in 1 2 3; do
    kill -KILL $(grep -l "^Max file locks  *$mark " /proc/[0-9]*/limits | cut -d/ -f3) || break
  done
}
while read -r what value; do
  if [ "$what" = groups ]; then groups=$value; else sweep; mark=$value; fi
done
[ -z "$groups" ] || kill -KILL $groups
sweep`;

const PRLIMIT = "/usr/bin/prlimit";

const leaders = new Set<number>();

/** A shell, because it costs next to nothing to keep, and needs no help from a process that may be stuck or killed. */
const undertaker = lazy(() => {
  const { spawn } = process.getBuiltinModule("node:child_process");
  const shell = spawn("/bin/sh", ["-c", UNDERTAKER], {
    cwd: "/",
    detached: true,
    env: {},
    stdio: ["pipe", "ignore", "ignore"],
  });
  shell.unref();
  return shell.stdin;
});

/** Has a detached child's process group killed when this process ends, even by SIGKILL. Windows does so by itself. */
export function tether(child: ChildProcess): void {
  const { pid } = child;
  if (pid === undefined || leaders.has(pid) || process.platform === "win32") return;
  const announce = (): unknown => undertaker().write(`groups ${Array.from(leaders, (leader) => -leader).join(" ")}\n`);
  leaders.add(pid);
  announce();
  child.once("close", () => {
    leaders.delete(pid);
    announce();
  });
}

/**
 * Wraps a command so that all its descendants die with this process, or when this is next called, even those that
 * become daemons. They are known by a limit that Linux no longer enforces: unlike a process group or a variable, it
 * survives `setsid` and a fresh environment. Where there is no such limit to set, the command is left as it is.
 */
export function marked(program: string, args: string[]): [program: string, args: string[]] {
  const isPossible =
    existsSync(PRLIMIT) && /^Max file locks +\w+ +unlimited/m.test(readFileSync("/proc/self/limits", "utf8"));
  if (!isPossible) return [program, args];
  const mark = `${Date.now()}${process.pid % 1e6}`;
  undertaker().write(`mark ${mark}\n`);
  return [PRLIMIT, [`--locks=${mark}:`, "--", program, ...args]];
}

let isTetheringAll = false;

export const isTetheringChildren = (): boolean => isTetheringAll;

/** Tethers every program that this process starts from now on, since a plugin may detach its own. */
export function tetherAllChildren(): void {
  isTetheringAll = true;
  subscribe("child_process", (message) => {
    const { process: child } = message as { process: ChildProcess };
    // Node announces a child just before it starts it.
    process.nextTick(() => child.spawnargs?.includes(UNDERTAKER) || tether(child));
  });
}

export function signalTree({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  if (pid === undefined) return;
  try {
    if (process.platform !== "win32") process.kill(-pid, signal);
    else process.getBuiltinModule("node:child_process").spawnSync("taskkill", ["/pid", String(pid), "/t", "/f"]);
  } catch {
    // The group is already gone.
  }
}
