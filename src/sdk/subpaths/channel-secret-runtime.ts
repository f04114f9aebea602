export * from "./channel-secret-basic-runtime.ts";
