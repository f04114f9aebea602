import { decodeHTMLStrict } from "entities/decode";

export const decodeHtmlEntities = (html: string): string => decodeHTMLStrict(html);

export interface HtmlTag {
  raw: string;
  start: number;
  end: number;
  name: string;
  closing: boolean;
  selfClosing: boolean;
}

const TAG = /<(\/?)([a-z][a-z\d-]*)(?:\s(?:[^<>"']|"[^"<]*"|'[^'<]*')*|\/)?>/gi;

/** The tags that Markdown would pass through as HTML. */
export function* tokenizeHtmlTags(text: string): Generator<HtmlTag> {
  for (const { 0: raw, 1: slash, 2: name = "", index: start } of text.matchAll(TAG)) {
    const closing = slash === "/";
    yield {
      raw,
      start,
      end: start + raw.length,
      name: name.toLowerCase(),
      closing,
      selfClosing: !closing && raw.endsWith("/>"),
    };
  }
}

/** Whether a link was made of a file's name, such as `README.md`, because it ends like a country's domain. */
export const isAutoLinkedFileRef = (href: string, label: string): boolean =>
  href.replace(/^https?:\/\//i, "") === label && /^[^.]+\.(?:[^/]*\.)?(?:md|go|py|pl|sh|am|at|be|cc)$/i.test(label);
