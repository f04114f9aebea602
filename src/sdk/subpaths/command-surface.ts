export { shouldHandleTextCommands } from "../channels/command-gate.ts";
