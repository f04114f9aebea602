export * from "../providers/onboard.ts";
