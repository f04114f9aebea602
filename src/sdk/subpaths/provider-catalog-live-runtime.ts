export * from "../providers/live-catalog.ts";
