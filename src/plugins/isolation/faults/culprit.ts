import path from "node:path";
import { currentScope, type Scope } from "../../../core/scope.ts";

const foldersByScope = new Map<Scope, string>();

/** Lets a stack trace through `realRootDir` point to `scope`, for code that runs on an event which others set up. */
export function registerFolder(scope: Scope, realRootDir: string): void {
  foldersByScope.set(scope, realRootDir + path.sep);
  scope.onClose("forgetting its folder", () => foldersByScope.delete(scope));
}

function framesOf(error: unknown): string[] {
  return error instanceof Error ? String(error.stack).split("\n    at ").slice(1) : [];
}

/** The plugin whose code is nearest the top of the stack, or else the one that set this work off. */
export function culpritOf(error: unknown): Scope | undefined {
  const running = currentScope();
  for (const frame of framesOf(error)) {
    const owners = [...foldersByScope].filter(([, folder]) => frame.includes(folder)).map(([scope]) => scope);
    if (owners.length > 0) return owners.find((scope) => scope === running) ?? owners.at(-1);
  }
  return running?.isCore ? undefined : running;
}

/** Whether the listener that is being added, at `trace`, comes from a file of the plugin's and not from a library. */
export function isOwnListener(trace: Error, scope: Scope): boolean {
  const folder = foldersByScope.get(scope);
  const frames = framesOf(trace);
  const outside = frames.slice(frames.findIndex((frame) => frame.includes("addListener")));
  const caller = outside.find((frame) => !frame.includes("node:events"));
  return folder !== undefined && caller?.split(folder)[1]?.includes("node_modules") === false;
}
