import { type Fields, isRecord, Problem, valueAt } from "openclaw/plugin-sdk/plugin-kit";
import { asText, atPath, fill } from "../language/references.ts";
import { ANY_NUMBER, type Args, type Command, type Flow } from "./command.ts";
import { parseTemplate } from "./template.ts";

const TABLE_SAMPLE = 20;

/** Loose, as in Lobster: a pipeline has only text to compare with, so `id=7` must find both 7 and "7". */
const OPERATORS: Record<string, (left: number, right: number) => boolean> = {
  // biome-ignore-start lint/suspicious/noDoubleEquals: see above
  "=": (left, right) => left == right,
  "==": (left, right) => left == right,
  "!=": (left, right) => left != right,
  // biome-ignore-end lint/suspicious/noDoubleEquals: see above
  "<": (left, right) => left < right,
  "<=": (left, right) => left <= right,
  ">": (left, right) => left > right,
  ">=": (left, right) => left >= right,
};

function where(items: unknown[], { operands }: Args): unknown[] {
  const [, path = "", operator = "", text = ""] =
    /^([^\s=!<>]+)\s*([=!<>]=|[=<>])\s*(.+)$/s.exec(operands.join(" ")) ?? [];
  const compare = OPERATORS[operator];
  if (!compare) throw new Problem("BAD_INPUT", "It needs a comparison, such as unread=true or minutes>=30.");
  const isNumber = text.trim() !== "" && !Number.isNaN(Number(text));
  const wanted = /^(true|false|null)$/.test(text) ? JSON.parse(text) : isNumber ? Number(text) : text;
  return items.filter((item) => compare(atPath(item, path) as number, wanted));
}

function pick(items: unknown[], { operands }: Args): unknown[] {
  const names = operands.flatMap((list) => list.split(",").map((name) => name.trim())).filter(Boolean);
  const present = (item: object): [string, unknown][] =>
    names.filter((name) => Object.hasOwn(item, name)).map((name) => [name, valueAt(item, [name])]);
  return items.map((item) => (typeof item === "object" && item ? Object.fromEntries(present(item)) : item));
}

const keyOf = (item: unknown, args: Args): unknown => atPath(item, args.text("key") ?? ".");

/** Numbers by size and the rest by code unit, whatever the locale. Missing values are the greatest. */
function compareKeys(left: unknown, right: unknown): number {
  const [isLeftMissing, isRightMissing] = [left === undefined || left === null, right === undefined || right === null];
  if (isLeftMissing || isRightMissing) return Number(isLeftMissing) - Number(isRightMissing);
  if (typeof left === "number" && typeof right === "number") return left - right;
  return Number(String(left) > String(right)) - Number(String(left) < String(right));
}

function sort(items: unknown[], args: Args): unknown[] {
  const direction = args.flag("desc") ? -1 : 1;
  return items
    .map((item) => ({ item, key: keyOf(item, args) }))
    .sort((a, b) => direction * compareKeys(a.key, b.key))
    .map(({ item }) => item);
}

function groupBy(items: unknown[], args: Args): { key: unknown; items: unknown[]; count: number }[] {
  const groups = new Map<string, { key: unknown; items: unknown[]; count: number }>();
  for (const item of items) {
    const key = keyOf(item, args);
    const identity = JSON.stringify(key);
    const group = groups.get(identity) ?? { key, items: [], count: 0 };
    group.count = group.items.push(item);
    groups.set(identity, group);
  }
  return [...groups.values()];
}

function map(items: unknown[], args: Args): unknown[] {
  const [wrap, unwrap] = [args.text("wrap"), args.text("unwrap")];
  const assignments = args.stage.operands.map((word) => {
    const [, spaced = "", text = ""] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
    const name = spaced.trim();
    if (!name) throw new Problem("BAD_INPUT", `"${word}" is not an assignment, such as title={{subject}}.`);
    return { name: fill(name, args.values), render: parseTemplate(text, args.values) };
  });
  if (unwrap && (wrap || assignments.length > 0)) throw new Problem("BAD_INPUT", "--unwrap must be used alone.");
  return items.map((item) => {
    if (unwrap) return valueAt(item, [unwrap]) ?? null;
    const base = wrap ? { [wrap]: item } : item;
    if (assignments.length === 0) return base;
    const added = Object.fromEntries(assignments.map(({ name, render }) => [name, render(item)]));
    return { ...(isRecord(base) ? base : { value: base }), ...added };
  });
}

function tableLines(items: unknown[]): string[] {
  const sample = items.slice(0, TABLE_SAMPLE);
  if (sample.length === 0) return ["(no results)"];
  if (!sample.every(isRecord)) return items.map(asText);
  const columns = [...new Set(sample.flatMap((item: Fields) => Object.keys(item)))];
  const rows = items.map((item) => columns.map((column) => asText(valueAt(item, [column])).replaceAll("\n", " ")));
  const widths = columns.map((column, at) =>
    rows.reduce((widest, row) => Math.max(widest, row[at]?.length ?? 0), Math.max(column.length, 3)),
  );
  const rule = widths.map((width) => "-".repeat(width));
  return [columns, rule, ...rows].map((row) => row.map((cell, at) => cell.padEnd(widths[at] ?? 0)).join("  "));
}

export function table(items: unknown[]): Required<Flow> {
  const lines = tableLines(items);
  return { items: lines, text: `${lines.join("\n")}\n` };
}

export const DATA_COMMANDS: Record<string, Command> = {
  where: { operands: [1, 3], transform: where },
  pick: { operands: [1, ANY_NUMBER], transform: pick },
  head: { options: ["n"], transform: (items, args) => items.slice(0, args.number("n") ?? 10) },
  sort: { options: ["key"], flags: ["desc"], transform: sort },
  dedupe: { options: ["key"], transform: (items, args) => groupBy(items, args).map((group) => group.items[0]) },
  groupBy: { options: ["key"], required: ["key"], transform: groupBy },
  map: { options: ["wrap", "unwrap"], operands: [0, ANY_NUMBER], transform: map },
  json: { transform: (items) => ({ items, text: `${JSON.stringify(items, null, 2)}\n` }) },
  table: { transform: table },
};
