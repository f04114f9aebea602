import { Problem } from "../core/errors.ts";
import type { Host } from "../host/host.ts";
import { readMedia } from "../media/download.ts";
import { guardedFetch } from "../media/guarded-fetch.ts";
import { UNKNOWN_MIME } from "../media/mime.ts";
import { type ToolResult, textResult } from "../tools/tool.ts";
import { textOfPage } from "./page-text.ts";
import { fetchSettings } from "./settings.ts";
import { markUntrusted } from "./untrusted.ts";

const HEADERS = {
  accept: "text/markdown, text/html;q=0.9, */*;q=0.5",
  "user-agent": "Mozilla/5.0 (compatible; Pulseclaw)",
};

export interface PageRequest {
  url: string;
  extractMode?: "markdown" | "text";
  maxChars?: number;
  offset?: number;
}

export async function fetchPage(host: Host, request: PageRequest, signal: AbortSignal): Promise<ToolResult> {
  const { maxChars, maxResponseBytes, timeoutSeconds = 30, trustedHosts } = fetchSettings(host.config.current);
  const guard = { trustedHosts, timeoutMs: timeoutSeconds * 1000 };
  const { response, url } = await guardedFetch(request.url, { headers: HEADERS, signal }, guard);
  const { buffer, contentType } = await readMedia(response, url, maxResponseBytes);
  const isText =
    contentType === UNKNOWN_MIME ? !buffer.includes(0) : /^text\/|json|xml|javascript|yaml/.test(contentType);
  if (!isText) throw new Problem("UNSUPPORTED", `${url.host} sent ${contentType}, and web_fetch reads only text.`);

  const body = decode(buffer, response.headers.get("content-type") ?? "");
  const whole = contentType.includes("html") ? textOfPage(body, url, request.extractMode !== "text") : body;
  const { offset = 0 } = request;
  const end = offset + Math.min(request.maxChars ?? maxChars, maxChars);
  const text = Buffer.from(whole.slice(offset, end)).toString();
  const truncated = end < whole.length;
  const more = truncated ? `\nThe page has ${whole.length} characters. Read on with offset ${end}.` : "";
  const details = { url: request.url, finalUrl: url.href, status: response.status, contentType, truncated, text };
  return textResult(markUntrusted(text, "web_fetch") + more, details);
}

/** By the charset of the header, else of the page's own `meta` tag, else as UTF-8. */
function decode(buffer: Buffer, header: string): string {
  const clues = `${header} ${buffer.toString("latin1", 0, 2048).match(/<meta[^<>]{0,200}charset[^<>]{0,200}>/i) ?? ""}`;
  try {
    return new TextDecoder(/charset\s*=\s*["']?([\w-]+)/i.exec(clues)?.[1]).decode(buffer);
  } catch {
    return buffer.toString();
  }
}
