import type * as Momoa from "@humanwhocodes/momoa";
import { memoize } from "../core/values.ts";
import type { KeyPath } from "./key-path.ts";

/** Where each value is written. `require` leaves the parser unloaded until a line is wanted or a file is edited. */
export function syntaxTree(text: string): Momoa.DocumentNode {
  return (require("@humanwhocodes/momoa") as typeof Momoa).parse(text, { mode: "json5", tokens: true });
}

export type Container = Momoa.ObjectNode | Momoa.ArrayNode;
export type Item = Momoa.MemberNode | Momoa.ElementNode;

export const itemsOf = (node: Container): Item[] => (node.type === "Object" ? node.members : node.elements);

/** Of a key that is written twice, the last counts. */
const membersOf = memoize(
  ({ members }: Momoa.ObjectNode) =>
    new Map(members.map((member) => [member.name.type === "String" ? member.name.value : member.name.name, member])),
);

export function itemAt(node: Momoa.ValueNode, key: string | number): Item | undefined {
  if (node.type === "Array") return node.elements[Number(key)];
  return node.type === "Object" ? membersOf(node).get(String(key)) : undefined;
}

/** The line on which a key is written or, if it is not, the line of the nearest key around it. */
export function lineOf({ body }: Momoa.DocumentNode, path: KeyPath): number {
  let [node, line] = [body, body.loc.start.line];
  for (const key of path) {
    const item = itemAt(node, key);
    if (!item) break;
    [node, line] = [item.value, item.loc.start.line];
  }
  return line;
}
