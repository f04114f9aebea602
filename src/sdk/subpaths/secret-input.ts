export { registerSensitiveConfigSchema } from "../accounts/account-schemas.ts";
export {
  buildOptionalSecretInputSchema,
  buildSecretInputArraySchema,
  buildSecretInputSchema,
} from "../accounts/zod-schemas.ts";
export { readProviderEnvValue } from "../capabilities/search.ts";
export {
  coerceSecretRef,
  hasConfiguredSecretInput,
  isBuiltInDefaultSecretProviderRef,
  isSecretRef,
  normalizeResolvedSecretInputString,
  normalizeSecretInput,
  normalizeSecretInputString,
  resolveNonEnvSecretRefApiKeyMarker,
  resolveSecretInputString,
  type SecretInput,
} from "../secrets/input.ts";
