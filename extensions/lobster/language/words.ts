import { Problem } from "openclaw/plugin-sdk/plugin-kit";

/** A gap (which a line continuation is too), a pipe, a quoted or bare piece of a word, or a quote left open. */
const PIECE = /((?:\s|\\\r?\n)+)|(\|)|'((?:[^'\\]|\\.)*)'|"((?:[^"\\]|\\.)*)"|((?:[^\s|'"\\]|\\(?!\r?\n))+)|(['"])/gs;

/** Splits text at unquoted pipes, and each part into words. Quotes group, and nothing is expanded. */
export function splitStages(text: string): string[][] {
  let words: string[] = [];
  let isWordOpen = false;
  const stages = [words];
  for (const [, gap, pipe, single, double, bare, unclosed] of text.matchAll(PIECE)) {
    if (unclosed) throw new Problem("BAD_INPUT", `A ${unclosed} quote is never closed.`);
    if (pipe) {
      words = [];
      stages.push(words);
    } else if (!gap) {
      const piece = bare ?? single?.replaceAll("\\'", "'") ?? double?.replace(/\\(?:(["\\$`])|\r?\n)/g, "$1");
      words.push(`${isWordOpen ? words.pop() : ""}${piece}`);
    }
    isWordOpen = !gap && !pipe;
  }
  return stages;
}

/** The reverse of `splitStages` for one stage, for showing it to a person. */
export function joinWords(words: readonly string[]): string {
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : `"${word.replace(/["\\]/g, "\\$&")}"`)).join(" ");
}
