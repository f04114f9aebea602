export { resolveControlCommandGate } from "../channels/command-gate.ts";
