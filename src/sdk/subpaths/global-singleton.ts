export * from "../values/singletons.ts";
