import path from "node:path";
import { Problem } from "openclaw/plugin-sdk/plugin-kit";
import { asText, atPath, fill, type Values } from "../language/references.ts";
import { readText } from "../language/text-file.ts";
import { splitStages } from "../language/words.ts";
import { ANY_NUMBER, type Command } from "./command.ts";

type Filter = (value: unknown, ...args: string[]) => unknown;

const LONGEST_TEXT = 16 * 1024 * 1024;

const plain = (value: unknown): string => String(value ?? "");

/** A few filters in a row can multiply a text beyond any memory, so its length is checked before it is made. */
function requireRoom(length: number): void {
  if (length > LONGEST_TEXT) throw new Problem("LIMIT_EXCEEDED", `A template may make ${LONGEST_TEXT} characters.`);
}

function joined(parts: unknown[], separator: string): string {
  requireRoom(parts.reduce((sum: number, part) => sum + plain(part).length + separator.length, 0));
  return parts.join(separator);
}

function date(value: unknown, format?: string): string {
  const moment = new Date(typeof value === "number" || /^\s*\d+\s*$/.test(plain(value)) ? Number(value) : plain(value));
  if (Number.isNaN(moment.getTime())) return plain(value);
  const iso = moment.toISOString();
  const [YYYY, MM, DD, HH, mm, ss] = iso.split(/\D/);
  const parts: Record<string, string | undefined> = { YYYY, MM, DD, HH, mm, ss };
  return format?.replace(/YYYY|MM|DD|HH|mm|ss/g, (part) => parts[part] ?? part) ?? iso;
}

function round(value: unknown, digits = "0"): unknown {
  if (!/^\d\d?$/.test(digits)) throw new Problem("BAD_INPUT", `"round" takes 0 to 99 digits, not "${digits}".`);
  return Number.isNaN(Number(value)) ? value : Number(Number(value).toFixed(Number(digits)));
}

const FILTERS = new Map<string, Filter>(
  Object.entries({
    upper: (value) => plain(value).toUpperCase(),
    lower: (value) => plain(value).toLowerCase(),
    trim: (value) => plain(value).trim(),
    truncate: (value, most = "80") => {
      const characters = [...plain(value)];
      return characters.length > Number(most) ? `${characters.slice(0, Number(most)).join("")}...` : plain(value);
    },
    replace: (value, from = "", to = "") => joined(from ? plain(value).split(from) : ["", ...plain(value), ""], to),
    split: (value, separator = ",") => plain(value).split(separator),
    first: (value) => (Array.isArray(value) ? value[0] : value),
    last: (value) => (Array.isArray(value) ? value.at(-1) : value),
    length: (value) => (Array.isArray(value) || typeof value === "string" ? value.length : 0),
    join: (value, separator = ", ") => (Array.isArray(value) ? joined(value, separator) : plain(value)),
    json: (value) => JSON.stringify(value, null, 2),
    string: plain,
    default: (value, fallback) => (asText(value) === "" ? fallback : value),
    round,
    date,
  } satisfies Record<string, Filter>),
);

function parsePlaceholder(source: string): (item: unknown) => string {
  const [field = [], ...calls] = splitStages(source);
  const filters = calls.map(([name = "", ...args]) => {
    const filter = FILTERS.get(name);
    if (filter) return (value: unknown) => filter(value, ...args);
    throw new Problem("BAD_INPUT", `There is no filter "${name}"`, { fix: `Use ${[...FILTERS.keys()].join(", ")}.` });
  });
  return (item) => {
    let value = atPath(item, field.join(" "));
    for (const filter of filters) {
      value = filter(value);
      if (typeof value === "string") requireRoom(value.length);
    }
    return asText(value);
  };
}

/**
 * Reads text with placeholders such as `{{title | upper}}`, and gives a function that fills them from an item.
 * References are filled in afterwards, so that braces in a value stay as they are.
 */
export function parseTemplate(text: string, values?: Values): (item: unknown) => string {
  const parts = text.split(/\{\{((?:\$\{[\w-]+\}|[^{}])+)\}\}/).map((written, at) => {
    const part = values ? fill(written, values) : written;
    return at % 2 === 0 ? () => part : parsePlaceholder(part);
  });
  let made = 0;
  const counted = (part: string): string => {
    made += part.length;
    requireRoom(made);
    return part;
  };
  return (item) => parts.map((part) => counted(part(item))).join("");
}

export const template: Command = {
  options: ["text", "file"],
  operands: [0, ANY_NUMBER],
  // A template file is printed back, so reading one needs the same leave as any other way to print a file.
  programs({ options, operands }) {
    const file = options.get("file");
    if (options.size + Math.min(operands.length, 1) !== 1) throw new Problem("BAD_INPUT", "It needs --text or --file.");
    return file ? [["cat", file]] : [];
  },
  run({ items }, args, { cwd }) {
    const file = args.text("file");
    if (file) return items.map(parseTemplate(readText(path.resolve(cwd, file))));
    const { options, operands } = args.stage;
    return items.map(parseTemplate(options.get("text") ?? operands.join(" "), args.values));
  },
};
