export { createDedupeCache, resolveGlobalDedupeCache } from "../values/recent.ts";
