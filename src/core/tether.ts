import type { ChildProcess } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { lazy } from "./values.ts";

/**
 * A line lists the process groups that are alive, or gives a process a new mark and has the last mark's bearers killed.
 * `read` fails once this process is gone, however it went. A sweep is repeated for those who fork meanwhile.
 */
const UNDERTAKER = `
sweep() {
  [ -z "$mark" ] || for _ in 1 2 3; do
    kill -KILL $(grep -l "^Max file locks  *$mark " /proc/[0-9]*/limits | cut -d/ -f3) || break
  done
}
while read -r what value; do
  if [ "$what" = groups ]; then groups=$value; else prlimit --pid "$what" --locks="$value:"; sweep; mark=$value; fi
done
[ -z "$groups" ] || kill -KILL $groups
sweep`;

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
 * Has all that a child goes on to start die with this process, or when the next child is marked, even what becomes a
 * daemon. They are known by a limit that Linux no longer enforces: unlike a process group or a variable, it survives
 * `setsid` and a fresh environment.
 */
export function markDescendants({ pid }: ChildProcess): void {
  if (pid !== undefined && process.platform === "linux") undertaker().write(`${pid} ${Date.now()}${pid % 1e6}\n`);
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
