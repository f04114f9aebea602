import { Problem } from "../core/errors.ts";
import { isNestedTooDeeply, MOST_LEVELS } from "../core/nesting.ts";
import { type Fields, valueAt } from "../core/values.ts";

export interface Markdown {
  fields: Fields;
  body: string;
}

const LONGEST_FRONT_MATTER = 64 * 1024;
/** The library may search the whole value for each. */
const MOST_ALIASES = 20;

const FRONT_MATTER = /^---[ \t]*\n(?:([\s\S]*?)\n)??(?:---|\.\.\.)[ \t]*(?:\n|$)/;
const KEY = /^([\w-]+)[ \t]*:/;
/** A value that starts like this, or on a later line, may be more than plain text. */
const YAML_SYNTAX = /^[ \t]*(["'[{|>#\n]|$)/;

/**
 * Splits a Markdown file into its front matter, with keys in lower case, and the rest. People write text that is not
 * valid YAML there, so each key is read alone: plain text as it stands, and anything else as YAML if it parses.
 */
export async function parseMarkdown(source: string): Promise<Markdown> {
  const text = source.replaceAll(/\r\n?/g, "\n").trimStart();
  const match = FRONT_MATTER.exec(text);
  const written = match?.[1] ?? "";
  if (written.length > LONGEST_FRONT_MATTER) {
    throw new Problem("LIMIT_EXCEEDED", `Its front matter has more than ${LONGEST_FRONT_MATTER} characters.`);
  }
  const fields: [string, unknown][] = [];
  for (const entry of written.split(/\n(?=[\w-]+[ \t]*:)/)) {
    const [head, key] = KEY.exec(entry) ?? [];
    if (head && key) fields.push([key.toLowerCase(), await parseValue(entry.slice(head.length))]);
  }
  if (fields.some(([, value]) => isNestedTooDeeply(value))) {
    throw new Problem("LIMIT_EXCEEDED", `Its front matter is nested more than ${MOST_LEVELS} levels deep.`);
  }
  return { fields: Object.fromEntries(fields), body: text.slice(match?.[0].length ?? 0).trim() };
}

async function parseValue(written: string): Promise<unknown> {
  const asText = (): string => written.replaceAll(/\n#.*/g, "").replaceAll(/\s+/g, " ").trim();
  if (!YAML_SYNTAX.test(written)) return asText();
  try {
    // Most such values are JSON, which is read many times faster than YAML.
    return JSON.parse(written);
  } catch {
    return parseYaml(written, asText);
  }
}

async function parseYaml(written: string, asText: () => string): Promise<unknown> {
  const { parseDocument, visit } = await import("yaml");
  // JSON that spans lines is often not indented as YAML wants, so it is read as a document of its own.
  const isFlow = /^\s*[[{]/.test(written);
  const document = parseDocument(
    isFlow ? written : `value: ${written.replaceAll(/^\t+/gm, (tabs) => "  ".repeat(tabs.length))}`,
    { uniqueKeys: false },
  );
  if (document.errors.length > 0) return asText().replace(/^"(.*)"$|^'(.*)'$/, "$1$2");
  let aliases = 0;
  visit(document, { Alias: () => void aliases++ });
  if (aliases > MOST_ALIASES) {
    throw new Problem("LIMIT_EXCEEDED", `A value in its front matter has more than ${MOST_ALIASES} YAML aliases.`);
  }
  return isFlow ? document.toJS() : valueAt(document.toJS(), ["value"]);
}

/** A field that is meant as text, on one line. YAML reads a hint such as `[file]` as a list. */
export function textField(value: unknown): string | undefined {
  if (Array.isArray(value)) return `[${value.map((item) => textField(item) ?? "...").join(", ")}]`;
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  return (
    String(value)
      .replaceAll(/[\s\p{Cc}]+/gu, " ")
      .trim() || undefined
  );
}

export function flagField(value: unknown, byDefault: boolean): boolean {
  const [word] = /^(true|yes|on|false|no|off)\b/i.exec(String(value)) ?? [];
  return word ? /^(true|yes|on)$/i.test(word) : byDefault;
}
