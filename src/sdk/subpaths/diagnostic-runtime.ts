export {
  type DiagnosticEventPayload,
  emitDiagnosticEvent,
  emitDiagnosticEvent as emitTrustedDiagnosticEvent,
  onDiagnosticEvent,
  onDiagnosticEvent as onInternalDiagnosticEvent,
} from "../host/events.ts";
export {
  areDiagnosticsEnabledForProcess,
  createSubsystemLogger,
  isDiagnosticFlagEnabled,
  isDiagnosticsEnabled,
} from "../host/logging.ts";
