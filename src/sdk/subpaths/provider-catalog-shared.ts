export * from "./provider-catalog.ts";
