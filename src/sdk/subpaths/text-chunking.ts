export { chunkText as chunkTextForOutbound, convertMarkdownTables } from "../channels/text.ts";
export { type CodeRegion, findCodeRegions, isInsideCode } from "../text/code-regions.ts";
export { tokenizeHtmlTags } from "../text/html.ts";
export { markdownToIR, markdownToIRWithMeta, stripMarkdown } from "../text/markdown.ts";
export { FormatCapabilityProfile, type MarkdownIR, renderMarkdownWithMarkers } from "../text/markers.ts";
export { chunkItems, chunkTextRanges, renderMarkdownIRChunksWithinLimit } from "../text/styled-chunks.ts";
export {
  sanitizeAssistantVisibleText,
  sanitizeAssistantVisibleText as stripAssistantInternalScaffolding,
  stripReasoningTagsFromText,
} from "../text/visible.ts";
