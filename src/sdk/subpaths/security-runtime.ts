export { redactSensitiveText } from "../secrets/redact.ts";
export { safeEqualSecret } from "../secrets/tokens.ts";
export { extractErrorCode, formatErrorMessage } from "../values/errors.ts";
export { withTimeout } from "../values/waiting.ts";
