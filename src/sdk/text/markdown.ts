import { Lexer, type MarkedToken, type Token } from "marked";

const plain = (tokens: Token[]): string => (tokens as MarkedToken[]).map(plainToken).join("");

function plainToken(token: MarkedToken): string {
  const lineEnds = /\n*$/.exec(token.raw.slice(-4))?.[0] ?? "";
  switch (token.type) {
    case "hr":
    case "def":
      return "";
    case "space":
    case "br":
      return token.raw;
    case "link":
    case "image":
      return token.text && token.text !== token.href ? `${plain(token.tokens)} (${token.href})` : token.href;
    case "list":
      return (
        token.items
          .map(
            (item, index) => `${token.ordered ? `${Number(token.start) + index}.` : "•"} ${plain(item.tokens).trim()}`,
          )
          .join("\n") + lineEnds
      );
    case "table":
      return (
        [token.header, ...token.rows].map((row) => row.map((cell) => plain(cell.tokens)).join(" | ")).join("\n") +
        lineEnds
      );
    default: {
      const text = "tokens" in token && token.tokens ? plain(token.tokens) : "text" in token ? token.text : token.raw;
      return text.endsWith("\n") ? text : text + lineEnds;
    }
  }
}

/** The text without its markup, for a channel that shows none. */
export const stripMarkdown = (markdown: string): string =>
  plain(Lexer.lex(markdown))
    .replaceAll(/\n{3,}/g, "\n\n")
    .trim();
