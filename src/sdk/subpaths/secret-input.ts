export {
  buildOptionalSecretInputSchema,
  buildSecretInputArraySchema,
  buildSecretInputSchema,
} from "../accounts/zod-schemas.ts";
export {
  coerceSecretRef,
  hasConfiguredSecretInput,
  isSecretRef,
  normalizeResolvedSecretInputString,
  normalizeSecretInput,
  normalizeSecretInputString,
  resolveSecretInputString,
  type SecretInput,
} from "../secrets/input.ts";
