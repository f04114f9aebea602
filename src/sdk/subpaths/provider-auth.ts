export * from "../providers/auth.ts";
export type * from "../providers/types.ts";
export { coerceSecretRef, normalizeSecretInput } from "../secrets/input.ts";
