import type { CallToolResult, ContentBlock } from "@modelcontextprotocol/client";
import type { ImagePart, TextPart } from "../core/messages.ts";
import type { ToolResult } from "../tools/tool.ts";

const LONGEST_NAME = 64;
const LONGEST_PREFIX = 30;

const safe = (text: string): string => text.replaceAll(/[^\w-]/g, "-");

export const toolPrefixOf = (server: string): string =>
  `${safe(/^[a-z]/i.test(server) ? server : `mcp-${server}`).slice(0, LONGEST_PREFIX)}__`;

/** `SERVER__tool`, in the characters and length that every model provider accepts, and not one of `taken`. */
export function toolNameFor(server: string, tool: string, taken: ReadonlySet<string>): string {
  for (let count = 1; ; count++) {
    const suffix = count === 1 ? "" : `-${count}`;
    const name = `${toolPrefixOf(server)}${safe(tool)}`.slice(0, LONGEST_NAME - suffix.length) + suffix;
    if (!taken.has(name)) return name;
  }
}

export function toToolResult({ content, structuredContent, isError }: CallToolResult): ToolResult {
  const parts = content.map(toPart);
  if (parts.length === 0) parts.push(text(structuredContent === undefined ? "" : JSON.stringify(structuredContent)));
  return { content: parts, details: structuredContent, isError };
}

const text = (words: string): TextPart => ({ type: "text", text: words });

function toPart(block: ContentBlock): TextPart | ImagePart {
  switch (block.type) {
    case "text":
      return text(block.text);
    case "image":
      return { type: "image", data: block.data, mimeType: block.mimeType };
    case "audio":
      return text(`[Audio of type ${block.mimeType}, which cannot be shown]`);
    case "resource_link":
      return text(`[Resource ${block.name}: ${block.uri}] ${block.description ?? ""}`.trim());
    case "resource": {
      const { resource } = block;
      if ("text" in resource) return text(`[Resource ${resource.uri}]\n${resource.text}`);
      if (resource.mimeType?.startsWith("image/"))
        return { type: "image", data: resource.blob, mimeType: resource.mimeType };
      return text(`[Resource ${resource.uri}, whose binary content cannot be shown]`);
    }
  }
}
