export { redactSensitiveText, redactToolPayloadText } from "../secrets/redact.ts";
export { redactIdentifier } from "../secrets/tokens.ts";
