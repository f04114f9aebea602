import { isDeepStrictEqual } from "node:util";
import { isRecord, valueAt } from "../core/values.ts";
import type { KeyPath } from "./key-path.ts";

/** Sets one key, or removes it when the value is `undefined`. */
export interface ConfigChange {
  path: KeyPath;
  value: unknown;
}

/** The smallest changes that turn `before` into `after`, in the order in which to make them. */
export function changesBetween(before: unknown, after: unknown, path: KeyPath = []): ConfigChange[] {
  if (isDeepStrictEqual(before, after)) return [];
  const inside = (key: string | number): ConfigChange[] =>
    changesBetween(valueAt(before, [key]), valueAt(after, [key]), [...path, key]);
  if (isRecord(before) && isRecord(after)) return Object.keys({ ...before, ...after }).flatMap(inside);
  if (!Array.isArray(before) || !Array.isArray(after)) return [{ path, value: after }];
  if (after.length >= before.length) return [...after.keys()].flatMap(inside);

  const removals: ConfigChange[] = [];
  let kept = 0;
  for (const [index, item] of before.entries()) {
    if (kept < after.length && isDeepStrictEqual(item, after[kept])) kept++;
    else removals.unshift({ path: [...path, index], value: undefined });
  }
  return kept === after.length ? removals : [{ path, value: after }];
}
