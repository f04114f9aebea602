export { createDedupeCache } from "../values/recent.ts";
