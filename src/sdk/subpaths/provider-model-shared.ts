export * from "./provider-models.ts";
