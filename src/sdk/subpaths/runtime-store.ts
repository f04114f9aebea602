export * from "../entry/runtime-store.ts";
