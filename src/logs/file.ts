import { closeSync, fstatSync, mkdirSync, openSync, renameSync, writeSync } from "node:fs";
import path from "node:path";
import type { Paths } from "../config/paths.ts";
import { messageOf } from "../core/errors.ts";
import type { Log } from "../core/log.ts";

const LARGEST_FILE_BYTES = 10 * 1024 * 1024;
const LONGEST_MESSAGE = 64 * 1024;

export const logFileOf = ({ stateDir }: Paths): string => path.join(stateDir, "logs", "gateway.log");
export const olderLogFileOf = (paths: Paths): string => `${logFileOf(paths)}.1`;

/** Keeps the log as lines of JSON, in two files at most. Writes are synchronous, so the last words before a crash are kept. */
export function keepLogFile(log: Log, paths: Paths): void {
  const file = logFileOf(paths);
  let descriptor: number | undefined;
  let size = 0;
  let isFailing = false;

  function append(line: string): void {
    if (descriptor === undefined) {
      mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
      descriptor = openSync(file, "a", 0o600);
      size = fstatSync(descriptor).size;
    }
    size += writeSync(descriptor, line);
    if (size < LARGEST_FILE_BYTES) return;
    closeSync(descriptor);
    descriptor = undefined;
    renameSync(file, olderLogFileOf(paths));
  }

  log.addSink((entry) => {
    try {
      append(`${JSON.stringify({ ...entry, message: entry.message.slice(0, LONGEST_MESSAGE) })}\n`);
      isFailing = false;
    } catch (error) {
      if (isFailing) return;
      isFailing = true;
      log.write("error", "gateway", [`The log cannot be written to ${file}: ${messageOf(error)}`]);
    }
  });
}
