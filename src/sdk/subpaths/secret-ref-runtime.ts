export { coerceSecretRef, resolveSecretRefValues, type SecretInput, type SecretRef } from "../secrets/input.ts";
