export { resolveAgentDir as resolveOpenClawAgentDir } from "../agent/members.ts";
export * from "../providers/auth.ts";
export * from "../providers/profiles.ts";
export type * from "../providers/types.ts";
export { coerceSecretRef, hasConfiguredSecretInput, normalizeSecretInput } from "../secrets/input.ts";
