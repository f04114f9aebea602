export { emptyPluginConfigSchema } from "../entry/config-schema.ts";
export type { OpenClawPluginApi } from "../entry/plugin-entry.ts";
export { type DiagnosticEventPayload, onDiagnosticEvent } from "../host/events.ts";
export { redactSensitiveText } from "../secrets/redact.ts";
