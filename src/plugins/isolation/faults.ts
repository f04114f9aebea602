import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Paths } from "../../config/paths.ts";
import type { Hook } from "../../core/hooks.ts";

/** Why a plugin is no longer trusted to share the gateway's process. It lasts until `plugins enable`. */
export interface Fault {
  /** Reads like `stalled for 6 s in a loop`. */
  what: string;
  time: number;
  /** It happened while the plugin was loading, so a process of its own would fare no better. */
  isAtLoad: boolean;
}

export type Guard = Pick<Hook, "name" | "label" | "only">;

/** Files and not rows, because plans are made without the store, and a guard must be on disk before its plugin goes on. */
function notes<Note>(folder: string): {
  read(paths: Paths, id: string): Note | undefined;
  write(paths: Paths, id: string, note: Note | undefined): void;
} {
  const fileOf = ({ stateDir }: Paths, id: string): string =>
    path.join(stateDir, folder, `${encodeURIComponent(id)}.json`);
  const textOf = (file: string): string | undefined => (existsSync(file) ? readFileSync(file, "utf8") : undefined);
  return {
    read(paths, id) {
      const text = textOf(fileOf(paths, id));
      return text ? JSON.parse(text) : undefined;
    },
    write(paths, id, note) {
      const [file, text] = [fileOf(paths, id), JSON.stringify(note)];
      if (text === textOf(file)) return;
      if (note === undefined) return rmSync(file, { force: true });
      mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
      writeFileSync(`${file}.${process.pid}`, text);
      renameSync(`${file}.${process.pid}`, file);
    },
  };
}

export const faults = notes<Fault>("faults");

/** The guards that each plugin was last seen to register. */
export const knownGuards = notes<Guard[]>("guards");

/** Trusts a plugin again. */
export function clearFault(paths: Paths, id: string): void {
  faults.write(paths, id, undefined);
}
