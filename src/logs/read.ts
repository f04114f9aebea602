import { closeSync, fstatSync, mkdirSync, openSync, readSync, statSync, watch } from "node:fs";
import path from "node:path";
import type { Paths } from "../config/paths.ts";
import { LOG_LEVELS, type LogEntry, type LogLevel } from "../core/log.ts";
import type { Undo } from "../core/scope.ts";
import { logFileOf, olderLogFileOf } from "./file.ts";

export interface LogFilter {
  /** What this plugin said, and what the gateway said of it. */
  plugin?: string;
  /** This level and those above it. */
  level?: LogLevel;
}

function matches({ level, source, message }: LogEntry, { plugin, level: least = "debug" }: LogFilter): boolean {
  if (LOG_LEVELS.indexOf(level) < LOG_LEVELS.indexOf(least)) return false;
  return !plugin || source.split(/[/:]/)[0] === plugin || message.includes(`lugin "${plugin}"`);
}

/** A crash may have cut a line short. */
function parseLine(line: string): LogEntry[] {
  try {
    return line ? [JSON.parse(line)] : [];
  } catch {
    return [];
  }
}

/** Reads the log from its oldest entry on. Each read gives what is new, even if the files were rotated meanwhile. */
export class LogReader {
  readonly #files: string[];
  readonly #filter: LogFilter;
  /** By inode, which a file keeps when it is rotated. */
  #offsets = new Map<number, number>();

  constructor(paths: Paths, filter: LogFilter) {
    this.#files = [olderLogFileOf(paths), logFileOf(paths)];
    this.#filter = filter;
  }

  read(): LogEntry[] {
    const offsets = new Map<number, number>();
    const texts = this.#files
      .filter((file) => statSync(file, { throwIfNoEntry: false }))
      .map((file) => {
        const descriptor = openSync(file, "r");
        const { ino, size } = fstatSync(descriptor);
        const known = this.#offsets.get(ino) ?? 0;
        const from = known <= size ? known : 0;
        const bytes = Buffer.alloc(size - from);
        readSync(descriptor, bytes, { position: from });
        closeSync(descriptor);
        const wholeLines = bytes.subarray(0, bytes.lastIndexOf("\n") + 1);
        offsets.set(ino, from + wholeLines.length);
        return wholeLines.toString();
      });
    this.#offsets = offsets;
    return texts.flatMap((text) => text.split("\n").flatMap(parseLine)).filter((entry) => matches(entry, this.#filter));
  }

  follow(onEntry: (entry: LogEntry) => void): Undo {
    const folder = path.dirname(this.#files[0] as string);
    const readOn = (): void => this.read().forEach(onEntry);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const watcher = watch(folder, readOn);
    readOn();
    return () => watcher.close();
  }
}
