export * from "./bundled-channel-config-schema.ts";
