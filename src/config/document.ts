import { readFileSync, statSync } from "node:fs";
import type * as Momoa from "@humanwhocodes/momoa";
import type Json5 from "json5";
import { messageOf, Problem, systemCodeOf } from "../core/errors.ts";
import { isNestedTooDeeply, MOST_LEVELS } from "../core/nesting.ts";
import { memoize } from "../core/values.ts";

export type KeyPath = readonly (string | number)[];

const LARGEST_FILE_BYTES = 16 * 1024 * 1024;
/** JSON5 is read some fifty times more slowly than JSON. */
const LONGEST_JSON5 = 2 * 1024 * 1024;

/** The text of a config file, or nothing when there is no such file. Windows tools often save UTF-16. */
export function readText(file: string): string | undefined {
  let bytes: Buffer | undefined;
  try {
    if (statSync(file).size <= LARGEST_FILE_BYTES) bytes = readFileSync(file);
  } catch (cause) {
    if (systemCodeOf(cause) === "ENOENT") return undefined;
    throw new Problem("CONFIG_INVALID", `${file} cannot be read: ${messageOf(cause)}`, { cause });
  }
  if (!bytes) throw new Problem("LIMIT_EXCEEDED", `${file} is larger than 16 MiB.`);
  return bytes.toString(bytes[0] === 0xff && bytes[1] === 0xfe ? "utf16le" : "utf8");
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
    // `require`, here and below, leaves a parser unloaded until it is needed, without making the read asynchronous.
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

export function syntaxTree(text: string): Momoa.DocumentNode {
  return (require("@humanwhocodes/momoa") as typeof Momoa).parse(text, { mode: "json5", tokens: true });
}

export type Container = Momoa.ObjectNode | Momoa.ArrayNode;
export type Item = Momoa.MemberNode | Momoa.ElementNode;

export const itemsOf = (node: Container): Item[] => (node.type === "Object" ? node.members : node.elements);

/** Of a key that is written twice, the last counts. */
const membersOf = memoize(
  ({ members }: Momoa.ObjectNode) =>
    new Map(members.map((member) => [member.name.type === "String" ? member.name.value : member.name.name, member])),
);

export function itemAt(node: Momoa.ValueNode, key: string | number): Item | undefined {
  if (node.type === "Array") return node.elements[Number(key)];
  return node.type === "Object" ? membersOf(node).get(String(key)) : undefined;
}

/** The line on which a key is written or, if it is not, the line of the nearest key around it. */
export function lineOf({ body }: Momoa.DocumentNode, path: KeyPath): number {
  let [node, line] = [body, body.loc.start.line];
  for (const key of path) {
    const item = itemAt(node, key);
    if (!item) break;
    [node, line] = [item.value, item.loc.start.line];
  }
  return line;
}

/** A path as `config get` takes it: `agents.list[0].id`, `plugins.entries["my.plugin"]`. */
export function formatPath(path: KeyPath): string {
  const parts = path.map((key) =>
    /^[^.[\]\s"']+$/.test(key as string) && key !== Number(key) ? `.${key}` : `[${JSON.stringify(key)}]`,
  );
  return parts.join("").replace(/^\./, "");
}

export const startsWith = (path: KeyPath, prefix: KeyPath): boolean =>
  prefix.length <= path.length && prefix.every((key, index) => key === "*" || String(key) === String(path[index]));
