import { existsSync, readFileSync, rmSync } from "node:fs";
import path from "node:path";
import type { Paths } from "../../../config/paths.ts";
import { replaceFile, visibleEntries } from "../../../core/files.ts";
import type { Hook } from "../../../core/hooks.ts";

/** Why a plugin is no longer trusted to share the gateway's process. It lasts until `plugins enable`. */
export interface Fault {
  /** Reads like `stalled for 6 s in a loop`. */
  what: string;
  time: number;
  /** It happened while the plugin was loading, so a process of its own would fare no better. */
  isAtLoad: boolean;
}

export type Guard = Pick<Hook, "name" | "label" | "only">;

export interface KnownGuards {
  rootDir: string;
  /** Those of the last load that served. */
  served: Guard[];
  /** Those that a later load registered, without getting so far. */
  begun: Guard[];
}

/** Files and not rows, because plans are made without the store, and a guard must be on disk before its plugin goes on. */
function notes<Note>(folder: string): {
  read(paths: Paths, id: string): Note | undefined;
  all(paths: Paths): [id: string, note: Note][];
  write(paths: Paths, id: string, note: Note | undefined): void;
} {
  const fileOf = ({ stateDir }: Paths, id: string): string =>
    [stateDir, folder, `${encodeURIComponent(id)}.json`].join(path.sep);
  const textOf = (file: string): string | undefined => (existsSync(file) ? readFileSync(file, "utf8") : undefined);
  const read = (paths: Paths, id: string): Note | undefined => {
    const text = textOf(fileOf(paths, id));
    return text ? JSON.parse(text) : undefined;
  };
  return {
    read,
    all: (paths) =>
      visibleEntries(path.join(paths.stateDir, folder)).flatMap(({ name }): [string, Note][] => {
        const id = decodeURIComponent(path.basename(name, ".json"));
        const note = read(paths, id);
        return note ? [[id, note]] : [];
      }),
    write(paths, id, note) {
      const [file, text] = [fileOf(paths, id), JSON.stringify(note)];
      if (text === textOf(file)) return;
      if (note === undefined) rmSync(file, { force: true });
      else replaceFile(file, text);
    },
  };
}

export const faults = notes<Fault>("faults");

export const knownGuards = notes<KnownGuards>("guards");

/** Forgets all that was noted of a plugin that is uninstalled. */
export function forgetPlugin(paths: Paths, id: string): void {
  for (const each of [faults, knownGuards]) each.write(paths, id, undefined);
}

/** Trusts a plugin again. */
export function clearFault(paths: Paths, id: string): void {
  faults.write(paths, id, undefined);
}
