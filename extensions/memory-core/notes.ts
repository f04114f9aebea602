import { readFile, realpath } from "node:fs/promises";
import path from "node:path";
import { decodeText } from "openclaw/plugin-sdk/plugin-kit";

const CHUNK_CHARACTERS = 1200;

export interface Chunk {
  startLine: number;
  endLine: number;
  text: string;
}

/** Whether a path inside the workspace is `MEMORY.md`, or Markdown under `memory/`. */
export const isNote = (relative: string): boolean => /^(memory\.md|memory\/.+\.md)$/i.test(relative);

/** The lines of a note, however its editor saved it. A link that leads out of the notes is refused. */
export async function readNote(workspace: string, relative: string): Promise<string[]> {
  const inside = (root: string, file: string): string => path.relative(root, file).replaceAll(path.sep, "/");
  const refusal = new Error(`${relative} is not a note. Notes are MEMORY.md and the Markdown files under memory/.`);
  const named = path.resolve(workspace, relative);
  if (!isNote(inside(workspace, named))) throw refusal;
  const file = await realpath(named);
  if (!isNote(inside(await realpath(workspace), file))) throw refusal;
  return decodeText(await readFile(file)).split("\n");
}

/** Cuts a note into passages at its headings, and wherever one would grow too long. */
export function chunksOf(lines: string[]): Chunk[] {
  const chunks: Chunk[] = [];
  let hasBody = false;
  for (const [index, line] of lines.entries()) {
    if (!line.trim()) continue;
    const isHeading = /^#{1,6}\s/.test(line);
    for (const text of line.match(new RegExp(`[^]{1,${CHUNK_CHARACTERS / 2}}`, "gu")) ?? []) {
      const last = chunks.at(-1);
      const gap = "\n".repeat(Math.min(index + 1 - (last?.endLine ?? 0), 2));
      if (last && !(isHeading && hasBody) && last.text.length + gap.length + text.length <= CHUNK_CHARACTERS) {
        last.text += gap + text;
        last.endLine = index + 1;
      } else {
        chunks.push({ startLine: index + 1, endLine: index + 1, text });
      }
      hasBody = !isHeading;
    }
  }
  return chunks;
}
