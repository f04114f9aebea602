import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";
import { createElement, Fragment, type ReactNode } from "react";
import { Code, numbered } from "../ui/layout.tsx";
import { Media, OutsideLink } from "../ui/media.tsx";

// Tokens become elements, and never HTML, so nothing that a model writes can be markup.

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', "#39": "'", nbsp: "\u00a0" };
const decoded = (text: string): string =>
  text.replace(/&(amp|lt|gt|quot|#39|nbsp);/g, (_, name) => ENTITIES[name] ?? "");

export function Markdown({ text, sessionKey }: { text: string; sessionKey: string }): ReactNode {
  const all = (tokens: Token[] = []): ReactNode =>
    numbered(tokens).map(({ key, item }) => <Fragment key={key}>{draw(item as MarkedToken)}</Fragment>);

  const row = (Cell: "th" | "td", cells: Tokens.TableCell[], place?: number): ReactNode => (
    <tr key={place}>
      {numbered(cells).map(({ key, item }) => (
        <Cell key={key} style={{ textAlign: item.align ?? undefined }}>
          {all(item.tokens)}
        </Cell>
      ))}
    </tr>
  );

  function draw(token: MarkedToken): ReactNode {
    switch (token.type) {
      case "blockquote":
      case "del":
      case "em":
      case "strong":
        return createElement(token.type, null, all(token.tokens));
      case "br":
      case "hr":
        return createElement(token.type);
      case "paragraph":
        return <p>{all(token.tokens)}</p>;
      case "heading":
        return createElement(token.depth < 3 ? "h2" : "h3", null, all(token.tokens));
      case "list":
        return token.ordered ? <ol start={Number(token.start)}>{all(token.items)}</ol> : <ul>{all(token.items)}</ul>;
      case "list_item":
        return <li>{all(token.tokens)}</li>;
      case "checkbox":
        return token.checked ? "☑ " : "☐ ";
      case "code":
        return <Code>{token.text}</Code>;
      case "codespan":
        return <code>{token.text}</code>;
      case "link":
        return <OutsideLink href={token.href}>{all(token.tokens)}</OutsideLink>;
      case "image":
        return <Media source={token.href} sessionKey={sessionKey} />;
      case "table":
        return (
          <table>
            <thead>{row("th", token.header)}</thead>
            <tbody>{token.rows.map((cells, place) => row("td", cells, place))}</tbody>
          </table>
        );
      case "text":
        return token.tokens ? all(token.tokens) : decoded(token.text);
      case "escape":
        return token.text;
      case "def":
      case "space":
        return null;
      case "html":
        return <span className="verbatim">{token.raw}</span>;
    }
  }

  return <div className="markdown">{all(Lexer.lex(text, { gfm: true, breaks: true }))}</div>;
}
