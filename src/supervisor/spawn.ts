import type { ChildProcess, SpawnOptions } from "node:child_process";
import { signalTree, tether } from "../core/tether.ts";

/** Starts a program that cannot outlive this process, and whose own children cannot outlive it. */
export function spawnTethered(command: string, args: string[], options: SpawnOptions): ChildProcess {
  const { spawn } = process.getBuiltinModule("node:child_process");
  const child = spawn(command, args, { ...options, detached: process.platform !== "win32" });
  tether(child);
  return child.once("exit", () => signalTree(child, "SIGKILL"));
}

/** How a process ended, to follow its name in a sentence. */
export function describeExit(code: number | null, signal: NodeJS.Signals | null): string {
  if (signal === "SIGABRT") return "ran out of memory or aborted (SIGABRT)";
  if (signal === "SIGKILL" || signal === "SIGTERM") return `was killed (${signal})`;
  return signal ? `crashed (${signal})` : `exited with code ${code}`;
}
