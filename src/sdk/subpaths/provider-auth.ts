export { resolveAgentDir as resolveOpenClawAgentDir } from "../agent/members.ts";
export * from "../providers/auth.ts";
export { ensureApiKeyFromOptionEnvOrPrompt as ensureApiKeyFromEnvOrPrompt } from "../providers/auth.ts";
export * from "../providers/profiles.ts";
export {
  upsertAuthProfile as upsertAuthProfileWithLock,
  upsertAuthProfile as upsertAuthProfileWithLockOrThrow,
} from "../providers/profiles.ts";
export type * from "../providers/types.ts";
export {
  coerceSecretRef,
  hasConfiguredSecretInput,
  normalizeOptionalSecretInput,
  normalizeSecretInput,
  resolveNonEnvSecretRefApiKeyMarker,
} from "../secrets/input.ts";
