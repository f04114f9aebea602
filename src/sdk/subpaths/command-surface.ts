export { normalizeCommandBody, shouldHandleTextCommands } from "../channels/command-gate.ts";
