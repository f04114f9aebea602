export * from "../providers/usage.ts";
