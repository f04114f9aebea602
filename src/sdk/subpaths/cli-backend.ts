export * from "../providers/cli-backend.ts";
