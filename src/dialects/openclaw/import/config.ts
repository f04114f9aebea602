import path from "node:path";
import type { ConfigChange } from "../../../config/changes.ts";
import { parseDocument, readText } from "../../../config/document.ts";
import { expandIncludes } from "../../../config/includes.ts";
import { formatPath, type KeyPath } from "../../../config/key-path.ts";
import { applyChange } from "../../../config/splice.ts";
import { isProblem, Problem } from "../../../core/errors.ts";
import { listOf, valueAt } from "../../../core/values.ts";
import type { Plan } from "./plan.ts";
import { referenceFor } from "./secret-store.ts";
import { readJson } from "./source.ts";

/** The new text of the config and of the files that it includes. Only what has to change does. */
export function planConfig(plan: Plan, configName: string): void {
  const { dir, configFile, includedFiles } = plan.source;
  const texts = new Map([configFile, ...includedFiles].map((file) => [file, relocated(plan, file)]));
  for (const { path: keys, value } of plan.configChanges) {
    try {
      const [file, inner] = placeOf(configFile, keys);
      texts.set(file, applyChange(texts.get(file) ?? "", { path: inner, value }));
    } catch (error) {
      if (!isProblem(error)) throw error;
      plan.leave("config", formatPath(keys), `${error.message} Set it by hand.`);
    }
  }
  for (const [file, text] of texts) {
    const name = file === configFile ? configName : path.relative(dir, file);
    plan.skipped.add(file);
    plan.writes.set(name, text);
    plan.carry("config", name);
  }
}

/** The file in which a key is written, or else its nearest parent, and the key's path within that file. */
function placeOf(file: string, keys: KeyPath): [file: string, keys: KeyPath] {
  const root = readJson(file);
  for (const [depth, key] of keys.entries()) {
    const [node, rest] = [valueAt(root, keys.slice(0, depth)), keys.slice(depth)];
    const included = listOf(valueAt(node, ["$include"])).map((name) => path.resolve(path.dirname(file), String(name)));
    const holders = included.filter((each) => valueAt(expandIncludes(readJson(each), each).value, [key]) !== undefined);
    const isOwn = valueAt(node, [key]) !== undefined;
    const isSpread = typeof key === "number" ? included.length > 1 : holders.length + Number(isOwn) > 1;
    if (isSpread && rest.some((step) => typeof step === "number"))
      throw new Problem("REFUSED", "It is in a list that is joined from several files.");
    const holder = holders.at(-1);
    if (holder && !isOwn) return placeOf(holder, rest);
  }
  return [file, keys];
}

function relocated({ relocation }: Plan, file: string): string {
  function changesIn(value: unknown, at: KeyPath): ConfigChange[] {
    const next = typeof value === "string" ? relocation.rewrite(value) : referenceFor(value);
    if (!Object.is(next, value)) return [{ path: at, value: next }];
    if (typeof value !== "object" || value === null) return [];
    return Object.entries(value).flatMap(([key, item]) => changesIn(item, [...at, key]));
  }
  const text = readText(file) ?? "";
  return changesIn(parseDocument(text, file), []).reduce(applyChange, text);
}
