export { convertMarkdownTables } from "../channels/text.ts";
export { redactSensitiveText } from "../secrets/redact.ts";
export { redactIdentifier } from "../secrets/tokens.ts";
export { clamp, clamp as clampNumber } from "../values/numbers.ts";
export { isRecord, safeParseJson } from "../values/records.ts";
export {
  escapeRegExp,
  normalizeAtHashSlug,
  normalizeE164,
  normalizeHyphenSlug,
  normalizeStringEntries,
  normalizeStringEntriesLower,
  sliceUtf16Safe,
  truncateUtf16Safe,
} from "../values/strings.ts";
export { buildTimeoutAbortSignal, sleep, withTimeout } from "../values/waiting.ts";
