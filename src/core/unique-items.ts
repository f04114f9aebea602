// The validator checks `uniqueItems` by comparing every pair of items, which takes minutes on a long list. So long
// lists are searched for repeats here, and the schema is rewritten to refuse just the lists that have one.
import { type Fields, isRecord, listOf, memoize } from "./values.ts";

const MOST_COMPARED_IN_PAIRS = 100;

/** How the location of a rewritten keyword ends. */
export const REPEAT_KEYWORD = "/else/not";

/** Draft 4 has no `if`, and would pass over the rewritten keyword. */
export const isWorthRewriting = memoize((schema: Fields): boolean => {
  const text = JSON.stringify(schema);
  return text.includes('"uniqueItems":true') && !text.includes("json-schema.org/draft-04/");
});

export function longListsIn(json: unknown, found: unknown[][] = []): unknown[][] {
  if (typeof json !== "object" || json === null) return found;
  if (Array.isArray(json) && json.length > MOST_COMPARED_IN_PAIRS) found.push(json);
  for (const inner of Object.values(json)) longListsIn(inner, found);
  return found;
}

const inKeyOrder = (_key: string, value: unknown): unknown =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

export const hasRepeat = (list: unknown[]): boolean =>
  new Set(list.map((item) => JSON.stringify(item, inKeyOrder))).size < list.length;

/** Rewrites one node of a schema, for a value in which `repeating` are the long lists that hold an item twice. */
export function withKnownRepeats(node: unknown, repeating: unknown[][]): unknown {
  if (!isRecord(node) || node.uniqueItems !== true || isRecord(node.type)) return node;
  const { uniqueItems, allOf, ...rest } = node;
  const isShort = { maxItems: MOST_COMPARED_IN_PAIRS };
  // biome-ignore lint/suspicious/noThenProperty: it is a keyword of JSON Schema.
  const check = { if: isShort, then: { uniqueItems }, else: { not: { enum: repeating } } };
  return { ...rest, allOf: [...listOf(allOf), check] };
}
