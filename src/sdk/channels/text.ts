import { chunkMarkdown, chunkText, mapProse, paragraphsOf } from "../../channels/chunk.ts";
import { accountSection } from "../../channels/settings.ts";
import type { Config } from "../../config/setting.ts";
import { valueAt } from "../../core/values.ts";

export { chunkMarkdown as chunkMarkdownText, chunkText };

const USUAL_CHUNK_LIMIT = 4000;

export type ChunkMode = "length" | "newline";
export type MarkdownTableMode = "off" | "bullets" | "code";

export function chunkTextWithMode(text: string, limit: number, mode?: ChunkMode): string[] {
  return (mode === "newline" ? paragraphsOf(text) : [text]).flatMap((piece) => chunkText(piece, limit));
}

export function chunkMarkdownTextWithMode(text: string, limit: number, mode?: ChunkMode): string[] {
  return (mode === "newline" ? paragraphsOf(text) : [text]).flatMap((piece) => chunkMarkdown(piece, limit));
}

/** One chunk for each line that is not blank. */
export function chunkByNewline(
  text: string,
  limit: number,
  { splitLongLines = true, trimLines = true } = {},
): string[] {
  const lines = text.split(/\r?\n/).filter((line) => line.trim());
  return lines
    .map((line) => (trimLines ? line.trim() : line))
    .flatMap((line) => (splitLongLines ? chunkText(line, limit) : line));
}

export function resolveTextChunkLimit(
  cfg: Config = {},
  channel = "",
  accountId?: string | null,
  options?: { fallbackLimit?: number },
): number {
  return Number(accountSection(cfg, channel, accountId).textChunkLimit) || options?.fallbackLimit || USUAL_CHUNK_LIMIT;
}

export function resolveChunkMode(cfg: Config = {}, channel = "", accountId?: string | null): ChunkMode {
  return accountSection(cfg, channel, accountId).chunkMode === "newline" ? "newline" : "length";
}

export function resolveMarkdownTableMode(params: {
  cfg?: Config;
  channel?: string | null;
  accountId?: string | null;
}): MarkdownTableMode {
  const mode = valueAt(accountSection(params.cfg ?? {}, params.channel ?? "", params.accountId), [
    "markdown",
    "tables",
  ]);
  return mode === "off" || mode === "bullets" ? mode : "code";
}

const PIPED_LINES = /(?:^[^\n\r\u2028\u2029|]*\|.*(?:\r?\n|$)){2,}/gm;

const cellsOf = (line: string): string[] =>
  line
    .trim()
    .replaceAll(/^\||(?<!\\)\|$/g, "")
    .split(/(?<!\\)\|/)
    .map((cell) => cell.trim().replaceAll("\\|", "|"));

/** Rewrites tables for platforms that cannot draw them: as aligned code, or as a list for each row. */
export function convertMarkdownTables(markdown: string, mode: MarkdownTableMode): string {
  if (mode === "off") return markdown;
  const convert = (table: string): string => {
    const [header = [], rule = [], ...rows] = table.trimEnd().split("\n").map(cellsOf);
    if (rows.length === 0 || !rule.every((cell) => /^:?-+:?$/.test(cell))) return table;
    const lines = mode === "bullets" ? asBullets(header, rows) : ["```", ...aligned([header, ...rows]), "```"];
    return lines.join("\n") + (table.endsWith("\n") ? "\n" : "");
  };
  return mapProse(markdown, (prose) => prose.replaceAll(PIPED_LINES, convert));
}

function asBullets(header: string[], rows: string[][]): string[] {
  return rows.flatMap(([title, ...cells]) => [
    `**${title}**`,
    ...cells.map((cell, index) => `• ${header[index + 1] ?? ""}: ${cell}`),
  ]);
}

function aligned(rows: string[][]): string[] {
  const widths: number[] = [];
  for (const row of rows)
    for (const [index, cell] of row.entries()) widths[index] = Math.max(widths[index] ?? 0, cell.length);
  return rows.map((row) =>
    row
      .map((cell, index) => cell.padEnd(widths[index] ?? 0))
      .join(" | ")
      .trimEnd(),
  );
}
