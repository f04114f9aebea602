export { createSubsystemLogger, getChildLogger, logError, logInfo, logVerbose as logDebug } from "../host/logging.ts";
export { redactSensitiveText, redactToolPayloadText } from "../secrets/redact.ts";
export { redactIdentifier } from "../secrets/tokens.ts";
