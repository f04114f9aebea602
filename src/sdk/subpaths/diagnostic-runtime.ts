export {
  type DiagnosticEventPayload,
  emitDiagnosticEvent,
  emitDiagnosticEvent as emitTrustedDiagnosticEvent,
  onDiagnosticEvent,
  onDiagnosticEvent as onInternalDiagnosticEvent,
} from "../host/events.ts";
export { createSubsystemLogger, isDiagnosticFlagEnabled, isDiagnosticsEnabled } from "../host/logging.ts";
export { areDiagnosticsEnabledForProcess } from "../host/members.ts";
