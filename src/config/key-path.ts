import { Problem } from "../core/errors.ts";
import { MOST_LEVELS } from "../core/nesting.ts";

export type KeyPath = readonly (string | number)[];

const STEP =
  /\[(\d+)\]|\[(?:("(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u\p{AHex}{4})*")|'([^']*)'|([^\]"']+))\]|(?:^|(?<!^)\.)((?:[^.[\]\\]|\\.)+)/guy;

/** Reads `agents.list[0].id`. A key with a dot in it is written `["a.b"]` or `a\.b`. */
export function parseKeyPath(text: string): KeyPath {
  const steps = [...text.matchAll(STEP)];
  if (steps.length === 0 || steps.map(([step]) => step).join("") !== text) {
    throw new Problem("BAD_INPUT", `"${text}" is not the path of a setting`, {
      fix: "Write it like gateway.port or agents.list[0].id.",
    });
  }
  if (steps.length > MOST_LEVELS) throw new Problem("BAD_INPUT", `A setting's path may have ${MOST_LEVELS} keys.`);
  return steps.map(([, index, json, quoted, bare, dotted = ""]) =>
    index ? Number(index) : json ? JSON.parse(json) : (quoted ?? bare ?? dotted.replaceAll(/\\(.)/g, "$1")),
  );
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
