export { convertMarkdownTables, resolveMarkdownTableMode } from "../channels/text.ts";
