import type { KeyPath } from "../config/document.ts";
import { isSecretRef, redactSecrets } from "../config/secrets.ts";
import { Problem } from "../core/errors.ts";
import type { Log } from "../core/log.ts";
import { type Fields, isRecord } from "../core/values.ts";
import { isHintedSecret, isSecretSchema, isStandIn, standIn } from "./hints.ts";

export interface Withheld {
  /** With a stand-in for each secret. */
  shown: unknown;
  /** Puts the secrets back in an edited copy of `shown`. */
  restore(edited: unknown): unknown;
}

function mapLeaves(value: unknown, change: (leaf: unknown, path: KeyPath) => unknown, path: KeyPath = []): unknown {
  if (Array.isArray(value)) return value.map((item, index) => mapLeaves(item, change, [...path, index]));
  if (!isRecord(value) || isSecretRef(value)) return change(value, path);
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapLeaves(item, change, [...path, key])]));
}

/** The names of the properties that a schema marks as secret, at whatever depth. */
function markedNames(schema: unknown): string[] {
  if (typeof schema !== "object" || schema === null) return [];
  const hasMark = (node: unknown): boolean =>
    isRecord(node) &&
    (isSecretSchema(node) || [node.items, node.additionalProperties, node.anyOf, node.oneOf].flat().some(hasMark));
  return Object.entries(schema).flatMap(([name, node]) => [...(hasMark(node) ? [name] : []), ...markedNames(node)]);
}

/** Takes out what the plugin calls a secret, what is named like one, and what the log knows to be one. */
export function withhold(log: Log, written: unknown, schema: unknown, hints: Fields): Withheld {
  const marked = new Set<string | number>(markedNames(schema));
  const secrets = new Map<string, unknown>();
  const shown = mapLeaves(written, (leaf, path) => {
    const isText = typeof leaf === "string";
    if (isText ? /^(\$\{\w+\})?$/.test(leaf) : typeof leaf !== "number") return leaf;
    const isDeclared = isHintedSecret(hints, path) || path.some((key) => marked.has(key));
    if (!isDeclared && (!isText || (redactSecrets(leaf, ["", ...path]) === leaf && log.redact(leaf) === leaf))) {
      return leaf;
    }
    const name = standIn(secrets.size + 1);
    secrets.set(name, leaf);
    return name;
  });
  const restore = (edited: unknown): unknown =>
    mapLeaves(edited, (leaf, path) => {
      if (!isStandIn(leaf)) return leaf;
      if (secrets.has(leaf)) return secrets.get(leaf);
      throw new Problem("BAD_INPUT", `"${path.join(".")}" is ${leaf}, which stands for no secret. Enter its value.`);
    });
  return { shown, restore };
}
