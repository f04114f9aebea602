export * from "../channels/envelope.ts";
