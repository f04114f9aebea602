export { clearLiveCatalogCacheForTests, getCachedLiveCatalogValue } from "../providers/live-catalog.ts";
export * from "./provider-catalog.ts";
