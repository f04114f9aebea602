export * from "../accounts/allowlist-editor.ts";
