export * from "../drafts/settings.ts";
