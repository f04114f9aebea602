export {
  coerceSecretRef,
  hasConfiguredSecretInput,
  isSecretRef,
  normalizeResolvedSecretInputString,
  normalizeSecretInputString,
  resolveConfiguredSecretInputString,
  resolveSecretInputString,
  type SecretInput,
} from "../secrets/input.ts";
