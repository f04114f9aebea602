import { Lexer, type MarkedToken, type Token, type Tokens } from "marked";

const ESCAPES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
const INLINE_TAGS: Record<string, string> = { strong: "b", em: "i", del: "s" };

const escapeHtml = (text: string): string => text.replaceAll(/[&<>"]/g, (sign) => ESCAPES[sign] ?? sign);

/** Turns Markdown into the few HTML tags that Telegram takes. HTML in the text itself is shown as it was written. */
export function toTelegramHtml(markdown: string): string {
  try {
    return blocks(new Lexer({ gfm: true }).lex(markdown), false).trim();
  } catch (error) {
    // Thousands of nested quotes or lists overflow the stack.
    if (error instanceof RangeError) return escapeHtml(markdown);
    throw error;
  }
}

function blocks(tokens: Token[], isQuoted: boolean): string {
  return tokens
    .map((token) => block(token as MarkedToken, isQuoted))
    .filter(Boolean)
    .join("\n\n");
}

function block(token: MarkedToken, isQuoted: boolean): string {
  switch (token.type) {
    case "space":
    case "def":
      return "";
    case "heading":
      return `<b>${inline(token.tokens)}</b>`;
    case "paragraph":
      return inline(token.tokens);
    case "code": {
      const language = /^[\w+#-]+/.exec(token.lang ?? "")?.[0];
      return `<pre><code${language ? ` class="language-${language}"` : ""}>${escapeHtml(token.text)}</code></pre>`;
    }
    case "blockquote":
      // Telegram refuses a quotation inside another.
      return isQuoted ? blocks(token.tokens, true) : `<blockquote>${blocks(token.tokens, true)}</blockquote>`;
    case "list":
      return token.items
        .map((item, index) => listItem(item, token.ordered ? `${Number(token.start) + index}.` : "•", isQuoted))
        .join("\n");
    case "table":
      return `<pre>${escapeHtml(token.raw.trim())}</pre>`;
    case "text":
      return inline([token]);
    default:
      return escapeHtml(token.raw.trim());
  }
}

function listItem({ tokens, task, checked }: Tokens.ListItem, marker: string, isQuoted: boolean): string {
  const parts = tokens.filter(({ type }) => type !== "checkbox" && type !== "space");
  const content = parts.map((token) => {
    const html = block(token as MarkedToken, isQuoted);
    return token.type === "list" ? html.replaceAll(/^/gm, "  ") : html;
  });
  return `${task ? (checked ? "☑" : "☐") : marker} ${content.join("\n")}`;
}

function inline(tokens: Token[]): string {
  return (tokens as MarkedToken[])
    .map((token) => {
      switch (token.type) {
        case "strong":
        case "em":
        case "del":
          return `<${INLINE_TAGS[token.type]}>${inline(token.tokens)}</${INLINE_TAGS[token.type]}>`;
        case "codespan":
          return `<code>${escapeHtml(token.text)}</code>`;
        case "link":
        case "image":
          // A tg: link could mention a person or start an action under a harmless label.
          return /^(https?:\/\/|mailto:)/i.test(token.href)
            ? `<a href="${escapeHtml(token.href)}">${escapeHtml(token.text || token.href)}</a>`
            : escapeHtml(token.raw);
        case "br":
          return "\n";
        case "escape":
          return escapeHtml(token.text);
        case "text":
          return token.tokens ? inline(token.tokens) : escapeHtml(token.raw);
        default:
          return escapeHtml(token.raw);
      }
    })
    .join("");
}
