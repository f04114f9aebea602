export { createPersistentDedupeCache } from "../host/mirrored-store.ts";
export { createDedupeCache, resolveGlobalDedupeCache } from "../values/recent.ts";
