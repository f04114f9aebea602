import { chunkText } from "../../channels/chunk.ts";
import type { MarkdownIR } from "./markers.ts";

interface Range {
  start: number;
  end: number;
}

/** Where to cut a text so that no piece is longer than `limit`. The pieces leave nothing out. */
export function chunkTextRanges(text: string, { limit }: { limit: number }): Range[] {
  let end = 0;
  return chunkText(text, limit).map(({ length }) => {
    end += length;
    return { start: end - length, end };
  });
}

function sliceOf({ text, styles, links }: MarkdownIR, { start, end }: Range): MarkdownIR {
  const within = <Span extends Range>(spans: Span[]): Span[] =>
    spans
      .filter((span) => span.start < end && span.end > start)
      .map((span) => ({ ...span, start: Math.max(span.start, start) - start, end: Math.min(span.end, end) - start }));
  return { text: text.slice(start, end), styles: within(styles), links: within(links) };
}

interface Rendering<Rendered> {
  ir: MarkdownIR;
  limit: number;
  renderChunk(chunk: MarkdownIR): Rendered;
  measureRendered(rendered: Rendered): number;
}

/** Cuts styled text into pieces that fit `limit` once the platform's markup and escapes are added. */
export function renderMarkdownIRChunksWithinLimit<Rendered>(
  rendering: Rendering<Rendered>,
): { source: MarkdownIR; rendered: Rendered }[] {
  const { limit, renderChunk, measureRendered } = rendering;
  const cut = (ir: MarkdownIR, longest: number): { source: MarkdownIR; rendered: Rendered }[] =>
    chunkTextRanges(ir.text, { limit: longest }).flatMap((range) => {
      const source = sliceOf(ir, range);
      const rendered = renderChunk(source);
      const share = limit / measureRendered(rendered);
      if (share >= 1 || source.text.length <= 2) return source.text.trim() ? { source, rendered } : [];
      return cut(source, Math.max(2, Math.floor(source.text.length * share)));
    });
  return cut(rendering.ir, limit);
}

export const chunkItems = <Item>(items: readonly Item[], size: number): Item[][] =>
  size > 0
    ? Array.from({ length: Math.ceil(items.length / size) }, (_, row) => items.slice(row * size, (row + 1) * size))
    : [[...items]];
