export * from "./account-core.ts";
