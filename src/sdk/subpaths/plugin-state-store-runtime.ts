export * from "../agent/stores.ts";
