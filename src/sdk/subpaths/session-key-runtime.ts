export { resolveAgentIdFromSessionKey } from "../access/session-keys.ts";
