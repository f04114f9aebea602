import { readFileSync, statSync } from "node:fs";
import { decodeText, messageOf, Problem, systemCodeOf } from "openclaw/plugin-sdk/plugin-kit";

const MOST_FILE_BYTES = 1024 * 1024;

export function readText(file: string): string {
  let bytes: Buffer;
  try {
    const stats = statSync(file);
    if (!stats.isFile()) throw new Error("it is not a file");
    if (stats.size > MOST_FILE_BYTES) throw new Error("it is larger than 1 MiB");
    bytes = readFileSync(file);
  } catch (cause) {
    const why = systemCodeOf(cause) === "ENOENT" ? "there is no such file" : messageOf(cause);
    throw new Problem("BAD_INPUT", `Cannot read ${file}: ${why}.`, { cause });
  }
  return decodeText(bytes);
}
