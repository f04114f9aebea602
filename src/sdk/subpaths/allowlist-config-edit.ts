export * from "../accounts/allowlist-editor.ts";
export { buildDmGroupAccountAllowlistAdapter as buildLegacyDmAccountAllowlistAdapter } from "../accounts/allowlist-editor.ts";
