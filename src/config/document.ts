import { readFileSync, statSync } from "node:fs";
import type Json5 from "json5";
import { messageOf, Problem, systemCodeOf } from "../core/errors.ts";
import { isNestedTooDeeply, MOST_LEVELS } from "../core/nesting.ts";

const LARGEST_FILE_BYTES = 16 * 1024 * 1024;
/** JSON5 is read some fifty times more slowly than JSON. */
const LONGEST_JSON5 = 2 * 1024 * 1024;

/** Windows tools often save UTF-16. */
export const encodingOf = (bytes: Buffer): "utf16le" | "utf8" =>
  bytes[0] === 0xff && bytes[1] === 0xfe ? "utf16le" : "utf8";

/** The text of a config file, or nothing when there is no such file. */
export function readText(file: string): string | undefined {
  let text: string | undefined;
  try {
    const size = statSync(file, { throwIfNoEntry: false })?.size;
    if (size === undefined) return undefined;
    if (size <= LARGEST_FILE_BYTES) text = readFileSync(file, "utf8");
  } catch (cause) {
    if (["ENOENT", "ENOTDIR"].includes(systemCodeOf(cause) ?? "")) return undefined;
    throw new Problem("CONFIG_INVALID", `${file} cannot be read: ${messageOf(cause)}`, { cause });
  }
  if (text === undefined) throw new Problem("LIMIT_EXCEEDED", `${file} is larger than 16 MiB.`);
  // Node reads UTF-8 much quicker than it does bytes, and the mark of any other encoding is no valid UTF-8.
  if (!text.startsWith("\uFFFD")) return text;
  const bytes = readFileSync(file);
  return bytes.toString(encodingOf(bytes));
}

export const holdsNoValue = (text: string): boolean =>
  text
    .replaceAll(/\/\/.*|\/\*[\s\S]*?(?:\*\/|$)/g, (comment) => (/^\/\/|\*\/$/.test(comment) ? "" : comment))
    .trim() === "";

/** Parses JSON5. A file with only blanks and comments is an empty object. */
export function parseDocument(text: string, file: string): unknown {
  const value = parseJson5(text, file);
  if (!isNestedTooDeeply(value)) return value;
  throw new Problem("LIMIT_EXCEEDED", `${file} is nested more than ${MOST_LEVELS} levels deep.`);
}

function parseJson5(text: string, file: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    if (text.length > LONGEST_JSON5) {
      throw new Problem("LIMIT_EXCEEDED", `${file} is not plain JSON, which a file of over 2 MiB must be.`);
    }
    if (holdsNoValue(text)) return {};
  }
  try {
    // `require` leaves the parser unloaded until it is needed, without making the read asynchronous.
    return (require("json5") as typeof Json5).parse(text);
  } catch (cause) {
    const { lineNumber, columnNumber } = cause as { lineNumber?: number; columnNumber?: number };
    const reason = messageOf(cause).replace(/^JSON5: | at \d+:\d+$/g, "");
    throw new Problem("CONFIG_INVALID", `${file}:${lineNumber}:${columnNumber}: ${reason}`, {
      fix: "Look for a missing comma, quote or bracket at or just before that place.",
      cause,
    });
  }
}
