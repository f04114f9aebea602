import { readFileSync, statSync } from "node:fs";
import { messageOf, Problem, systemCodeOf } from "openclaw/plugin-sdk/plugin-kit";

const MOST_FILE_BYTES = 1024 * 1024;

/** Text as any editor saves it: UTF-8 or UTF-16, with or without a byte order mark, and with any line ending. */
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
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)];
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, "\n");
}
