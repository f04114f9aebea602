export { runChannelProbe } from "../accounts/status.ts";
export { ensureDir, pathExists, resolveUserPath } from "../files/places.ts";
export { fetchWithTimeout } from "../network/proxy.ts";
export { clamp, clamp as clampNumber } from "../values/numbers.ts";
export { safeParseJson } from "../values/records.ts";
export { escapeHtml, escapeRegExp, normalizeE164, sliceUtf16Safe, truncateUtf16Safe } from "../values/strings.ts";
export { sleep, withTimeout } from "../values/waiting.ts";
