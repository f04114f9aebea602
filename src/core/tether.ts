import type { ChildProcess } from "node:child_process";
import { subscribe } from "node:diagnostics_channel";
import { lazy } from "./values.ts";

/** Each line lists the process groups that are alive. `read` fails once this process is gone, however it went. */
const KILL_GROUPS_AT_EOF = 'while read line; do groups=$line; done; [ -z "$groups" ] || kill -KILL $groups';

const leaders = new Set<number>();

/** A shell, because it costs next to nothing to keep, and needs no help from a process that may be stuck or killed. */
const undertaker = lazy(() => {
  const { spawn } = process.getBuiltinModule("node:child_process");
  const shell = spawn("/bin/sh", ["-c", KILL_GROUPS_AT_EOF], {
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
  const announce = (): unknown => undertaker().write(`${Array.from(leaders, (leader) => -leader).join(" ")}\n`);
  leaders.add(pid);
  announce();
  child.once("close", () => {
    leaders.delete(pid);
    announce();
  });
}

let isTetheringAll = false;

export const isTetheringChildren = (): boolean => isTetheringAll;

/** Tethers every program that this process starts from now on, since a plugin may detach its own. */
export function tetherAllChildren(): void {
  isTetheringAll = true;
  subscribe("child_process", (message) => {
    const { process: child } = message as { process: ChildProcess };
    // Node announces a child just before it starts it.
    process.nextTick(() => child.spawnargs?.includes(KILL_GROUPS_AT_EOF) || tether(child));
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
