export { chunkText as chunkTextForOutbound, convertMarkdownTables } from "../channels/text.ts";
