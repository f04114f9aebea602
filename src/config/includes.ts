import path from "node:path";
import { Problem } from "../core/errors.ts";
import { MOST_LEVELS } from "../core/nesting.ts";
import { isRecord, listOf } from "../core/values.ts";
import { parseDocument, readText } from "./document.ts";

const DEEPEST_INCLUDE = 10;
const MOST_INCLUDES = 1000;

/** Replaces each `$include` with the files that it names. Also says which files those were. */
export function expandIncludes(root: unknown, configFile: string): { value: unknown; files: string[] } {
  const files: string[] = [];

  function include(name: unknown, chain: string[], depth: number): unknown {
    const from = chain.at(-1) as string;
    const refuse = (why: string): Problem =>
      new Problem("CONFIG_INVALID", `${from}: the $include of "${name}" ${why}.`);
    if (typeof name !== "string") throw refuse("must be the name of a file");
    const file = path.resolve(path.dirname(from), name);
    if (!file.startsWith(path.join(path.dirname(configFile), path.sep))) throw refuse("leaves the config's folder");
    if (chain.includes(file)) throw refuse("goes round in a circle");
    if (chain.length > DEEPEST_INCLUDE) throw refuse(`is more than ${DEEPEST_INCLUDE} files deep`);
    if (files.length >= MOST_INCLUDES) throw refuse(`is past the ${MOST_INCLUDES} that a config may have in all`);
    const text = readText(file);
    if (text === undefined) throw refuse("names a file that does not exist");
    files.push(file);
    return expand(parseDocument(text, file), [...chain, file], depth);
  }

  function expand(value: unknown, chain: string[], depth: number): unknown {
    if (depth > MOST_LEVELS) {
      throw new Problem("LIMIT_EXCEEDED", `${chain.at(-1)} is nested more than ${MOST_LEVELS} levels deep.`);
    }
    if (Array.isArray(value)) return value.map((item) => expand(item, chain, depth + 1));
    if (!isRecord(value)) return value;
    const own = Object.entries(value)
      .filter(([key]) => key !== "$include")
      .map(([key, item]) => [key, expand(item, chain, depth + 1)]);
    const layers = listOf(value.$include).map((name) => include(name, chain, depth));
    if (own.length > 0 || layers.length === 0) layers.push(Object.fromEntries(own));
    return layers.reduce(merge);
  }

  return { value: expand(root, [configFile], 0), files };
}

/** As in OpenClaw, objects merge and lists are joined. */
export function merge(under: unknown, over: unknown): unknown {
  if (Array.isArray(under) && Array.isArray(over)) return [...under, ...over];
  if (!isRecord(under) || !isRecord(over)) return over;
  return { ...under, ...Object.fromEntries(Object.entries(over).map(([key, item]) => [key, merge(under[key], item)])) };
}
