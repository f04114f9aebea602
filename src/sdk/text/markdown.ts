import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { type MarkdownIR, renderMarkdownWithMarkers } from "./markers.ts";

interface MarkdownOptions {
  headingStyle?: "none" | "bold";
  blockquotePrefix?: string;
  /** With `block`, a table is left out of the text, for the channel to draw. */
  tableMode?: string;
}

interface Table {
  headers: string[];
  rows: string[][];
  /** The same cells with their styles and links. */
  headerCells: MarkdownIR[];
  rowCells: MarkdownIR[][];
  /** Where in the text it stood. */
  placeholderOffset: number;
  /** Where in the Markdown it stands. */
  source?: { start: number; end: number };
}

const STYLES: Record<string, string | undefined> = {
  strong: "bold",
  em: "italic",
  del: "strikethrough",
  codespan: "code",
  code: "code_block",
};

const BLOCKS = new Set(["paragraph", "heading", "code", "blockquote", "list", "table", "hr"]);

/** Walks Markdown's tokens, and writes down their text with the spans that are styled. */
class Flattener {
  readonly ir: MarkdownIR = { text: "", styles: [], links: [] };
  readonly tables: Table[] = [];
  readonly rawTables: string[] = [];
  readonly #options: MarkdownOptions;
  #depth = 0;
  /** Line breaks that are written once more text follows. */
  #gap = "";

  constructor(options: MarkdownOptions) {
    this.#options = options;
  }

  add(tokens: Token[]): this {
    for (const token of tokens as MarkedToken[]) {
      if (token.type === "space" || token.type === "def") continue;
      if (token.type === "list" && this.#depth > 0) this.#gap = "\n";
      const start = this.#write("");
      this.#addToken(token);
      const span = { start, end: this.ir.text.length };
      const style = token.type === "heading" && this.#options.headingStyle === "bold" ? "bold" : STYLES[token.type];
      if (style) this.ir.styles.push({ ...span, style });
      if (token.type === "link" || token.type === "image") this.ir.links.push({ ...span, href: token.href });
      if (BLOCKS.has(token.type)) this.#gap = this.#depth > 0 ? "\n" : "\n\n";
    }
    return this;
  }

  /** Gives the place where the text begins. */
  #write(text: string): number {
    const gap = this.ir.text && this.#gap;
    this.#gap = "";
    this.ir.text += gap + text;
    return this.ir.text.length - text.length;
  }

  #addToken(token: MarkedToken): void {
    if (token.type === "blockquote") this.#write(this.#options.blockquotePrefix ?? "");
    if (token.type === "list") this.#addList(token);
    else if (token.type === "table") this.#addTable(token);
    else if ("tokens" in token && token.tokens) this.add(token.tokens);
    else if (token.type === "hr") this.#write("───");
    else this.#write(token.type === "br" ? "\n" : "text" in token ? token.text : token.raw);
  }

  #addList({ items, ordered, start }: Tokens.List): void {
    const indent = "  ".repeat(this.#depth++);
    for (const [index, item] of items.entries()) {
      this.#write(`${indent}${ordered ? `${Number(start) + index}.` : "•"} `);
      this.add(item.tokens);
      this.#gap = "\n";
    }
    this.#depth--;
  }

  #addTable(table: Tokens.Table): void {
    const cellsOf = (cells: Tokens.TableCell[]): MarkdownIR[] =>
      cells.map(({ tokens }) => new Flattener({}).add(tokens).ir);
    const textsOf = (cells: MarkdownIR[]): string[] => cells.map(({ text }) => text);
    const [headerCells, rowCells] = [cellsOf(table.header), table.rows.map(cellsOf)];
    const [headers, rows] = [textsOf(headerCells), rowCells.map(textsOf)];
    this.rawTables.push(table.raw);
    this.tables.push({ headers, rows, headerCells, rowCells, placeholderOffset: this.ir.text.length });
    if (this.#options.tableMode !== "block") this.#write([headers, ...rows].map((row) => row.join(" | ")).join("\n"));
  }
}

/** A table in a quote or a list has lost the start of each line, so its lines are looked for one by one. */
function placeOf(table: string, markdown: string, from: number): Table["source"] {
  const lines = table
    .trim()
    .split("\n")
    .map((line) => line.trim());
  const start = markdown.indexOf(lines[0] ?? "", from);
  return { start, end: lines.reduce((at, line) => markdown.indexOf(line, at) + line.length, start) };
}

export const getMarkdownTableSource = ({ source }: Table): Table["source"] => source;

export function markdownToIRWithMeta(
  markdown: string,
  options: MarkdownOptions = {},
): { ir: MarkdownIR; hasTables: boolean; tables: Table[] } {
  try {
    const { ir, tables, rawTables } = new Flattener(options).add(Lexer.lex(markdown));
    for (const [index, table] of tables.entries())
      table.source = placeOf(rawTables[index] ?? "", markdown, tables[index - 1]?.source?.end ?? 0);
    return { ir, tables, hasTables: tables.length > 0 };
  } catch (error) {
    // Thousands of nested quotes or lists overflow the lexer's stack. Such a text is still delivered, as it was written.
    if (!(error instanceof RangeError)) throw error;
    return { ir: { text: markdown, styles: [], links: [] }, tables: [], hasTables: false };
  }
}

/** Markdown as plain text, with the spans that are styled or linked. */
export const markdownToIR = (markdown: string, options?: MarkdownOptions): MarkdownIR =>
  markdownToIRWithMeta(markdown, options).ir;

/** The text without its markup, for a channel that shows none. A link's address follows its label. */
export function stripMarkdown(markdown: string): string {
  return renderMarkdownWithMarkers(markdownToIR(markdown), {
    styleMarkers: {},
    escapeText: String,
    buildLink: ({ start, end, href }, text) =>
      href.endsWith(text.slice(start, end)) ? null : { start, end, open: "", close: ` (${href})` },
  });
}
