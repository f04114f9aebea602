import { statSync } from "node:fs";
import type { PluginPackage } from "../package.ts";
import type { PluginEntry } from "../settings.ts";
import type { Fault } from "./faults/notes.ts";

/** That a plugin is to run in a process of its own, and on what terms. */
export interface Confinement {
  /** Absent means that it keeps all of the gateway's rights. */
  permissions?: string[];
  /** Set when a fault is the reason. */
  notice?: string;
  /** Set when a fault keeps it from running at all. */
  whyOff?: string;
}

/** How a plugin's own process is in fact running. */
export interface OwnProcess {
  /** What holds it to its permissions, if it has any: Node alone, or Node inside the OS sandbox. */
  enforcement?: "node" | "sandbox";
}

declare module "../../core/registry.ts" {
  interface Contributions {
    ownProcess: OwnProcess;
  }
}

/** Decides where a plugin runs, and answers nothing for the gateway's own process. */
export function planConfinement(
  plugin: PluginPackage,
  entry: PluginEntry,
  fault: Fault | undefined,
): Confinement | undefined {
  const permissions = entry.permissions ?? plugin.permissions;
  const enable = `"pulseclaw plugins enable ${plugin.id}"`;
  if (fault?.isAtLoad && !hasChangedSince(fault, plugin)) {
    return {
      permissions,
      whyOff: `It is switched off, because it ${fault.what} while loading. Repair it, then run ${enable}.`,
    };
  }
  if (permissions || entry.isolation === "process") return { permissions };
  if (!fault) return undefined;
  return {
    notice: `It runs in a process of its own, because the gateway ${fault.what} in its code. To undo that, run ${enable}.`,
  };
}

function hasChangedSince({ time }: Fault, { entryFiles }: PluginPackage): boolean {
  return entryFiles.some((file) => (statSync(file, { throwIfNoEntry: false })?.ctimeMs ?? 0) > time);
}
