export * from "./provider-auth.ts";
