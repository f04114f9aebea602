/** How far past a cut to look for the rest of a character that is made of several code points. */
const GRAPHEME_REACH = 32;

let graphemes: Intl.Segmenter | undefined;

/**
 * Cuts text into pieces of at most `limit` UTF-16 units, at a paragraph, a line or a word where one is near.
 * Joined, the pieces are the text.
 */
export function chunkText(text: string, limit: number): string[] {
  if (!(limit >= 1)) return text ? [text] : [];
  const chunks: string[] = [];
  for (let start = 0; start < text.length; ) {
    const end = cutPoint(text, start, Math.floor(limit));
    chunks.push(text.slice(start, end));
    start = end;
  }
  return chunks;
}

function cutPoint(text: string, start: number, room: number): number {
  if (text.length - start <= room) return text.length;
  const window = text.slice(start, start + room);
  for (const gap of ["\n\n", "\n", " "]) {
    const at = window.lastIndexOf(gap);
    if (at >= room / 2) return start + at + gap.length;
  }
  return start + lastBoundary(text.slice(start, start + room + GRAPHEME_REACH), room);
}

/** The last place up to `room` that is between two characters, as a reader counts them. */
function lastBoundary(text: string, room: number): number {
  graphemes ??= new Intl.Segmenter();
  const boundary = graphemes.segment(text).containing(room)?.index ?? 0;
  if (boundary > 0) return boundary;
  // One character is longer than the limit. Its code points are the next best thing to keep whole.
  const splitsPair = (text.codePointAt(room - 1) ?? 0) > 0xffff;
  return splitsPair ? room - 1 || 2 : room;
}

interface Block {
  text: string;
  /** Set for a fenced code block, whose `text` is then the code alone. */
  fence?: { opening: string; marker: string; closing: string };
}

/** Like `chunkText`, but a code block is kept whole if it fits, and otherwise closed and reopened at each cut. */
export function chunkMarkdown(text: string, limit: number): string[] {
  if (text.length <= limit || !(limit >= 1)) return text ? [text] : [];
  const chunks: string[] = [];
  for (const piece of blocksOf(text).flatMap((block) => piecesOf(block, limit))) {
    const last = chunks.at(-1);
    if (last?.endsWith("\n") && last.length + piece.length <= limit) chunks[chunks.length - 1] += piece;
    else chunks.push(piece);
  }
  return chunks;
}

/** Each paragraph on its own. Blank lines inside code do not count. */
export function paragraphsOf(text: string): string[] {
  const paragraphs = [""];
  for (const block of blocksOf(text)) {
    const [first, ...rest] = block.fence ? [sourceOf(block)] : block.text.split(/(?:^|\n)[ \t\r]*\n/);
    paragraphs[paragraphs.length - 1] += first ?? "";
    for (const paragraph of rest) paragraphs.push(paragraph);
  }
  return paragraphs.filter((paragraph) => paragraph.trim());
}

/** Rewrites what lies outside code blocks. */
export function mapProse(text: string, change: (prose: string) => string): string {
  return blocksOf(text)
    .map((block) => (block.fence ? sourceOf(block) : change(block.text)))
    .join("");
}

const sourceOf = ({ text, fence }: Block): string => (fence ? fence.opening + text + fence.closing : text);

function blocksOf(text: string): Block[] {
  let block: Block = { text: "" };
  const blocks = [block];
  for (const line of text.split(/(?<=\n)/)) {
    const [, marker, rest = ""] = /^ {0,3}(`{3,}|~{3,})(.*)/.exec(line) ?? [];
    const { fence } = block;
    if (fence && marker?.startsWith(fence.marker) && !rest.trim()) {
      fence.closing = line;
      block = { text: "" };
    } else if (!fence && marker && !(marker.startsWith("`") && rest.includes("`"))) {
      block = { text: "", fence: { opening: line, marker, closing: "" } };
    } else {
      block.text += line;
      continue;
    }
    blocks.push(block);
  }
  return blocks;
}

function piecesOf(block: Block, limit: number): string[] {
  const { text, fence } = block;
  if (!fence) return chunkText(text, limit);
  if (fence.closing && sourceOf(block).length <= limit) return [sourceOf(block)];
  const closing = `\n${fence.marker}\n`;
  const roomAfter = (opening: string): number => limit - opening.length - closing.length;
  const bare = `${fence.marker}\n`;
  if (!text || roomAfter(bare) < 2) return chunkText(sourceOf(block), limit);
  // A long opening line would crowd the code out, so it is written once at most.
  const reopening = fence.opening.length <= limit / 4 && roomAfter(fence.opening) >= 2 ? fence.opening : bare;
  const pieces: string[] = [];
  let opening = roomAfter(fence.opening) >= 2 ? fence.opening : bare;
  for (let start = 0; start < text.length; opening = reopening) {
    const end = cutPoint(text, start, roomAfter(opening));
    pieces.push(opening + text.slice(start, end).replace(/\n$/, "") + closing);
    start = end;
  }
  return pieces;
}
