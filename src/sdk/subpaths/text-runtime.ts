export { convertMarkdownTables } from "../channels/text.ts";
export { ensureDir, pathExists, resolveUserPath } from "../files/places.ts";
export { getChildLogger, logError, logInfo, logVerbose as logDebug, logWarn } from "../host/logging.ts";
export { fetchWithTimeout } from "../network/proxy.ts";
export { redactSensitiveText } from "../secrets/redact.ts";
export { redactIdentifier } from "../secrets/tokens.ts";
export { findCodeRegions, isInsideCode } from "../text/code-regions.ts";
export { isAutoLinkedFileRef } from "../text/html.ts";
export { markdownToIR, markdownToIRWithMeta, stripMarkdown } from "../text/markdown.ts";
export { renderMarkdownWithMarkers } from "../text/markers.ts";
export { chunkItems } from "../text/styled-chunks.ts";
export {
  parseInlineDirectives,
  sanitizeAssistantVisibleText as stripAssistantInternalScaffolding,
  stripReasoningTagsFromText,
} from "../text/visible.ts";
export { clamp, clamp as clampNumber } from "../values/numbers.ts";
export { asNullableRecord, isRecord, readStringField, safeParseJson } from "../values/records.ts";
export { resolveGlobalMap, resolveGlobalSingleton } from "../values/singletons.ts";
export {
  escapeRegExp,
  lowercasePreservingWhitespace,
  normalizeE164,
  normalizeLowercaseStringOrEmpty,
  normalizeOptionalLowercaseString,
  normalizeOptionalString,
  sliceUtf16Safe,
  truncateUtf16Safe,
} from "../values/strings.ts";
export { buildTimeoutAbortSignal, sleep, withTimeout } from "../values/waiting.ts";
export * from "./string-normalization-runtime.ts";
