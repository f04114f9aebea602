export { isDiagnosticFlagEnabled } from "../host/logging.ts";
