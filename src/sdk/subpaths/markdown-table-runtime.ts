export { convertMarkdownTables, resolveMarkdownTableMode } from "../channels/text.ts";
export { getMarkdownTableSource } from "../text/markdown.ts";
