import type { Fields } from "../../core/values.ts";

/** What a channel can show, as given. */
export const FormatCapabilityProfile = { define: (profile: Fields): Fields => ({ ...profile }) };

interface Span {
  start: number;
  end: number;
}

type Link = Span & { href: string };

export interface MarkdownIR {
  text: string;
  styles: (Span & { style: string })[];
  links: Link[];
}

interface Markers {
  open: string;
  close: string;
}

/** Writes styled text in a platform's own markup. */
export function renderMarkdownWithMarkers(
  { text, styles, links }: MarkdownIR,
  markup: {
    styleMarkers: Record<string, Markers | undefined>;
    escapeText(text: string): string;
    buildLink?(link: Link, text: string): (Span & Markers) | null;
  },
): string {
  const styled = styles.flatMap((span) =>
    markup.styleMarkers[span.style] ? { ...span, ...(markup.styleMarkers[span.style] as Markers) } : [],
  );
  const spans = [...links.flatMap((link) => markup.buildLink?.(link, text) ?? []), ...styled]
    .filter(({ start, end }) => start < end)
    .sort((a, b) => a.start - b.start || b.end - a.end);
  const marks = new Map<number, string>([[0, ""]]);
  for (const { end, close } of spans) marks.set(end, close + (marks.get(end) ?? ""));
  for (const { start, open } of spans) marks.set(start, (marks.get(start) ?? "") + open);
  const cuts = [...marks.keys()].sort((a, b) => a - b);
  return cuts.map((at, index) => marks.get(at) + markup.escapeText(text.slice(at, cuts[index + 1]))).join("");
}
