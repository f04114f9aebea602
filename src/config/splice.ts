import type { DocumentNode, Node, Token, ValueNode } from "@humanwhocodes/momoa";
import { Problem } from "../core/errors.ts";
import type { ConfigChange } from "./changes.ts";
import { holdsNoValue } from "./document.ts";
import { formatPath, type KeyPath } from "./key-path.ts";
import { type Container, type Item, itemAt, itemsOf, syntaxTree } from "./syntax-tree.ts";

/** Makes one change in JSON5 text. Every character outside the value, and the comma that goes with it, stays. */
export function applyChange(text: string, change: ConfigChange): string {
  const { path, value } = change;
  const source = new Source(holdsNoValue(text) ? `${text}${/[^\n\uFEFF]$/.test(text) ? "\n" : ""}{}\n` : text);
  let node: ValueNode = source.tree.body;
  for (const [depth, key] of path.entries()) {
    const item = itemAt(node, key);
    if (value === undefined) {
      if (!item) return text;
      if (depth === path.length - 1) {
        const rest = source.remove(node as Container, item);
        // A key that was written twice would otherwise come back with its earlier value.
        return node.type === "Object" ? applyChange(rest, change) : rest;
      }
    }
    if (!item) {
      const refuse = (why: string): Problem =>
        new Problem("BAD_INPUT", `${formatPath(path)} cannot be set: ${formatPath(path.slice(0, depth))} ${why}.`);
      if (node.type === "Null") return source.replace(node, nested(path.slice(depth), value));
      if (node.type !== "Object" && node.type !== "Array") throw refuse("is not an object");
      if (node.type === "Array" && Number(key) !== node.elements.length)
        throw refuse(`is a list of ${node.elements.length}`);
      return source.append(node, String(key), nested(path.slice(depth + 1), value));
    }
    node = item.value;
  }
  return source.replace(node, value);
}

function nested(path: KeyPath, value: unknown): unknown {
  return path.reduceRight((inner, key) => (key === 0 ? [inner] : { [key]: inner }), value);
}

const startOf = (node: Node | Token): number => node.loc.start.offset;
const endOf = (node: Node | Token): number => node.loc.end.offset;
const splice = (text: string, from: number, to: number, insert = ""): string =>
  text.slice(0, from) + insert + text.slice(to);

/** A parsed text, and the habits of whoever wrote it. Each edit returns the new text. */
class Source {
  readonly tree: DocumentNode;
  readonly #text: string;
  readonly #tokens: Token[];
  readonly #newline: string;
  readonly #step: string;

  constructor(text: string) {
    this.#text = text;
    this.tree = syntaxTree(text);
    this.#tokens = this.tree.tokens ?? [];
    this.#newline = text.includes("\r\n") ? "\r\n" : "\n";
    this.#step = /^[ \t]+(?=["'\w])/m.exec(text)?.[0] ?? "  ";
  }

  replace(node: ValueNode, value: unknown): string {
    return splice(this.#text, startOf(node), endOf(node), this.#print(value, this.#indentAt(startOf(node))));
  }

  append(parent: Container, key: string, value: unknown): string {
    const last = itemsOf(parent).at(-1);
    const label = parent.type === "Object" ? `${this.#printKey(key)}: ` : "";
    const comma = last && this.#commaAfter(last);
    const close = endOf(parent) - 1;
    const isOneLine = parent.loc.start.line === parent.loc.end.line;
    if (last && isOneLine) return splice(this.#text, endOf(last), endOf(last), `, ${label}${this.#print(value)}`);

    const outer = this.#indentAt(startOf(parent));
    const indent =
      last && last.loc.start.line > parent.loc.start.line ? this.#indentAt(startOf(last)) : outer + this.#step;
    const item = `${this.#newline}${indent}${label}${this.#print(value, indent)}${comma ? "," : ""}`;
    // After any comments, so that they stay with the line that they were written for.
    const at = this.#text.slice(0, close).trimEnd().length;
    const text = this.#text.slice(at, close).includes("\n")
      ? splice(this.#text, at, at, item)
      : splice(this.#text, at, close, item + this.#newline + outer);
    return last && !comma ? splice(text, endOf(last), endOf(last), ",") : text;
  }

  remove(parent: Container, item: Item): string {
    const comma = this.#commaAfter(item);
    const text = comma ? splice(this.#text, startOf(comma), endOf(comma)) : this.#text;
    let [before, after] = [text.slice(0, startOf(item)), text.slice(endOf(item)).replace(/^[ \t]+(?![ \t}\]])/, "")];
    if (/^\r?\n/.test(after)) {
      before = before.replace(/(?<![ \t])[ \t]+$/, "");
      if (before.endsWith("\n")) after = after.replace(/^\r?\n/, "");
    }
    const previous = comma ? undefined : itemsOf(parent).at(-2);
    const spare = previous && this.#commaAfter(previous);
    if (spare)
      before = splice(before, startOf(spare), /^ *$/.test(before.slice(endOf(spare))) ? before.length : endOf(spare));
    return before + after;
  }

  #commaAfter(item: Item): Token | undefined {
    const next = this.#tokens.find((token) => startOf(token) >= endOf(item) && !token.type.endsWith("Comment"));
    return next?.type === "Comma" ? next : undefined;
  }

  #indentAt(offset: number): string {
    return /^[ \t]*/.exec(this.#text.slice(this.#text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";
  }

  /** A file that is plain JSON stays so. */
  #printKey(key: string): string {
    const isBare = /^[A-Za-z_$][\w$]*$/.test(key) && this.#tokens.some(({ type }) => type === "Identifier");
    return isBare ? key : JSON.stringify(key);
  }

  /** On one line, unless given the indent of the line on which it starts. */
  #print(value: unknown, indent?: string): string {
    if (typeof value !== "object" || value === null) return JSON.stringify(value);
    const isList = Array.isArray(value);
    const isFlat = indent === undefined || (isList && value.every((item) => typeof item !== "object"));
    const inner = isFlat ? undefined : indent + this.#step;
    const items = Object.entries(value).map(
      ([key, item]) => (isList ? "" : `${this.#printKey(key)}: `) + this.#print(item, inner),
    );
    const [open, close] = isList ? "[]" : "{}";
    if (isFlat || items.length === 0) return `${open}${items.join(", ")}${close}`;
    const line = this.#newline + inner;
    return `${open}${line}${items.join(`,${line}`)}${this.#newline}${indent}${close}`;
  }
}
