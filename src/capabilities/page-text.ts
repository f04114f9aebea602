import { Parser } from "htmlparser2";

/** The parser's work for each tag grows with its depth, so a page of endless nesting is not read to its end. */
const DEEPEST_ELEMENT = 1000;

const named = (names: string): Set<string> => new Set(names.split(" "));
const UNREAD = named("nav noscript script style svg template");
const LINES = named("br dd div dt figcaption li tr");
const PARAGRAPHS = named("article blockquote footer h1 h2 h3 h4 h5 h6 header hr main ol p pre section table title ul");

/** What a page says, in one pass. With `asMarkdown` it keeps headings, code and the addresses of links. */
export function textOfPage(html: string, url: URL, asMarkdown: boolean): string {
  const pieces: string[] = [];
  const links: (string | undefined)[] = [];
  let [depth, unread, verbatim] = [0, 0, 0];
  /** What goes before the next text, if any comes: a space, a line break or a blank line. */
  let gap = "";

  function write(text: string): void {
    if (unread > 0 || !text) return;
    pieces.push(pieces.length > 0 ? gap + text : text);
    gap = "";
  }

  function part(name: string): void {
    if (PARAGRAPHS.has(name)) gap = "\n\n";
    else if (LINES.has(name) && !gap.includes("\n")) gap = "\n";
  }

  const parser: Parser = new Parser({
    onopentag(name, { href }) {
      if (++depth > DEEPEST_ELEMENT) {
        pieces.push("\n[The rest of the page is nested too deeply to read.]");
        return parser.pause();
      }
      if (UNREAD.has(name)) unread++;
      if (name === "pre") verbatim++;
      part(name);
      if (name === "li") write("- ");
      if (name === "td" || name === "th") write(gap.includes("\n") ? "| " : " | ");
      if (!asMarkdown) return;
      if (/^h\d$/.test(name)) write(`${"#".repeat(Number(name[1]))} `);
      if (name === "pre") write("```\n");
      if (name !== "a") return;
      const target = href && !href.startsWith("#") ? URL.parse(href, url.href) : null;
      links.push(target && /^(https?|mailto):$/.test(target.protocol) ? target.href : undefined);
      if (links.at(-1)) write("[");
    },
    ontext(text) {
      if (verbatim > 0) return write(text);
      if (/^\s/.test(text)) gap ||= " ";
      write(text.trim().replaceAll(/\s+/g, " "));
      if (/\s$/.test(text)) gap ||= " ";
    },
    onclosetag(name) {
      const target = name === "a" && links.pop();
      if (target) write(`](${target})`);
      if (name === "pre" && asMarkdown) write("\n```");
      if (name === "pre") verbatim--;
      if (UNREAD.has(name)) unread--;
      depth--;
      part(name);
    },
  });
  parser.end(html);
  return pieces.join("");
}
