import { type ParserPlugin, parse } from "@babel/parser";
import { isRecord } from "../../core/values.ts";

export type Program = ReturnType<typeof parse>["program"];
export type Statement = Program["body"][number];

/** Any node of a syntax tree. Those that are looked at closely are narrowed by their `type`. */
export interface SyntaxNode {
  type: string;
  start: number;
  end: number;
  [key: string]: unknown;
}

export function parseModule(file: string, source: string): Program {
  const plugins: ParserPlugin[] = ["decorators-legacy"];
  if (/\.[cm]?tsx?$/.test(file)) plugins.push(["typescript", { dts: /\.d\.[cm]?ts$/.test(file) }]);
  if (/x$|js$/.test(file)) plugins.push("jsx");
  return parse(source, { sourceType: "unambiguous", plugins, errorRecovery: true }).program;
}

export const nameOf = (node: { name: string } | { value: string }): string => ("name" in node ? node.name : node.value);

const isNode = (value: unknown): value is SyntaxNode => isRecord(value) && typeof value.type === "string";

/** Visits every node, with those that enclose it from the outermost in. */
export function walk(
  root: unknown,
  visit: (node: SyntaxNode, around: SyntaxNode[]) => void,
  around: SyntaxNode[] = [],
): void {
  if (Array.isArray(root)) for (const each of root) walk(each, visit, around);
  if (!isNode(root)) return;
  visit(root, around);
  around.push(root);
  for (const [key, child] of Object.entries(root)) if (!key.endsWith("Comments")) walk(child, visit, around);
  around.pop();
}
