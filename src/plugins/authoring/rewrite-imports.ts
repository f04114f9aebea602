import MagicString from "magic-string";
import { valueAt } from "../../core/values.ts";
import { isDeprecatedPart, sdkPartOf } from "../loader/host-modules.ts";
import type { Exports } from "./sdk-index.ts";
import { subpathFor } from "./subpath-choice.ts";
import { nameOf, type Program, parseModule, type Statement, type SyntaxNode, walk } from "./syntax.ts";

type Transfer = Extract<Statement, { type: "ImportDeclaration" | "ExportNamedDeclaration" }>;
type Placed = { start?: number | null; end?: number | null };

export interface Rewrite {
  text: string;
  /** What only the author can change. */
  left: { line: number; why: string }[];
}

const SESSION_MEMBERS = ["loadSessionStore", "saveSessionStore", "resolveStorePath", "resolveSessionFilePath"];
const FUNCTION = /Function|Method$/;

const span = ({ start, end }: Placed): [number, number] => [start ?? 0, end ?? 0];

function deprecatedPartIn(specifier: unknown): string | undefined {
  const part = typeof specifier === "string" ? sdkPartOf(specifier) : undefined;
  return part && isDeprecatedPart(part) ? part : undefined;
}

/** Moves one module's imports off the deprecated subpaths, and leaves the rest of its text as it was. */
export function rewriteImports(file: string, source: string, index: Map<string, Exports>): Rewrite {
  const program = parseModule(file, source);
  const text = new MagicString(source);
  const left: Rewrite["left"] = [];
  const newline = source.includes("\r\n") ? "\r\n" : "\n";
  const handled = new Set<unknown>();
  const leave = (node: Placed, why: string): void =>
    void left.push({ line: source.slice(0, span(node)[0]).split("\n").length, why });

  function rewrite(statement: Transfer, from: NonNullable<Transfer["source"]>, part: string): void {
    const namesBySource = new Map<string, string[]>();
    for (const specifier of statement.specifiers) {
      const name = "imported" in specifier ? nameOf(specifier.imported) : valueAt(specifier, ["local", "name"]);
      const isImport = specifier.type === "ImportSpecifier";
      if (part === "extension-api" && isImport && index.get(part)?.has(String(name))) {
        if (callThroughApi(program, text, specifier.local.name, String(name))) continue;
      }
      const subpath = part === "extension-api" ? undefined : subpathFor(index, part, String(name));
      if (!subpath) leave(specifier, whyLeft(String(name), part, index));
      const target = subpath ? `openclaw/plugin-sdk/${subpath}` : from.value;
      namesBySource.set(target, [...(namesBySource.get(target) ?? []), source.slice(...span(specifier))]);
    }
    if (namesBySource.get(from.value)?.length === statement.specifiers.length) return;

    const [start, end] = span(statement);
    const opening = source.slice(start, source.indexOf("{", start));
    const [quote, ending] = [source.charAt(span(from)[0]), source.slice(span(from)[1], end)];
    const lines = [...namesBySource].map(
      ([target, names]) => `${opening}{ ${names.join(", ")} } from ${quote}${target}${quote}${ending}`,
    );
    const comments = statement.specifiers.flatMap((each) => [
      ...(each.leadingComments ?? []),
      ...(each.trailingComments ?? []),
    ]);
    lines.unshift(...[...new Set(comments)].map((comment) => source.slice(...span(comment))));
    if (lines.length > 0) text.overwrite(start, end, lines.join(newline));
    else text.remove(start, source.startsWith(newline, end) ? end + newline.length : end);
  }

  for (const statement of program.body) {
    if (statement.type !== "ImportDeclaration" && statement.type !== "ExportNamedDeclaration") continue;
    const part = deprecatedPartIn(statement.source?.value);
    const isByName = statement.specifiers.every(({ type }) => type === "ImportSpecifier" || type === "ExportSpecifier");
    if (!statement.source || !part || !isByName || statement.specifiers.length === 0) continue;
    handled.add(statement.source);
    rewrite(statement, statement.source, part);
  }
  walk(program, (node) => {
    if (node.type !== "StringLiteral" || handled.has(node) || !deprecatedPartIn(node.value)) return;
    leave(node, `"${node.value}" is not imported by name here. Name the subpaths that it needs.`);
  });
  return { text: text.toString(), left: left.sort((a, b) => a.line - b.line) };
}

const memberFor = (name: string): string => `runtime.agent.${SESSION_MEMBERS.includes(name) ? "session." : ""}${name}`;

function whyLeft(name: string, part: string, index: Map<string, Exports>): string {
  if (!index.get(part)?.has(name)) return `Pulseclaw does not have ${name}.`;
  if (part !== "extension-api") return `No other subpath has ${name}. It still works from this one.`;
  return `${name} is used where \`api\` is out of reach. Hand \`api\` over, and call api.${memberFor(name)}.`;
}

/** Replaces every use of an import with its member of `api.runtime`, if each is a plain one within reach of `api`. */
function callThroughApi(program: Program, text: MagicString, local: string, name: string): boolean {
  const uses: { node: SyntaxNode; api: string | undefined }[] = [];
  walk(program, (node, around) => {
    const parent = around.at(-1);
    if (node.type !== "Identifier" || node.name !== local || !parent || parent.type === "ImportSpecifier") return;
    if ((parent.property === node || parent.key === node) && !parent.computed) return;
    // Any other place may declare the name anew, or need more than a change of name.
    const isPlain = /(?:Call|Unary)Expression$/.test(parent.type);
    uses.push({ node, api: isPlain ? apiIn(around) : undefined });
  });
  if (uses.some(({ api }) => !api)) return false;
  for (const { node, api } of uses) text.overwrite(node.start, node.end, `${api}.${memberFor(name)}`);
  return true;
}

/** The name of `api` inside these nodes: a parameter that is typed as it, or the `api` of a plugin's `register`. */
function apiIn(around: SyntaxNode[]): string | undefined {
  let api: string | undefined;
  for (const [at, node] of around.entries()) {
    if (!FUNCTION.test(node.type) || !Array.isArray(node.params)) continue;
    const holder = around[at - 1];
    const title = valueAt(node.key ?? node.id ?? holder?.key ?? holder?.id, ["name"]);
    const isRegister = /^(?:register|registerFull|activate)$/.test(String(title));
    const isDefault = holder?.type === "ExportDefaultDeclaration";
    for (const [position, param] of (node.params as SyntaxNode[]).entries()) {
      const type = valueAt(param, ["typeAnnotation", "typeAnnotation", "typeName", "name"]);
      const isApi =
        String(type).endsWith("PluginApi") || (position === 0 && (isRegister || isDefault) && param.name === "api");
      if (param.type === "Identifier" && isApi) api = String(param.name);
      else if (param.name === api) api = undefined;
    }
  }
  return api;
}
