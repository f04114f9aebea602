export type { SessionEntry } from "../../dialects/openclaw/runtime/session-facts.ts";
export * from "../agent/sessions.ts";
export { patchSessionEntry as updateSessionStoreEntry } from "../agent/sessions.ts";
export * from "../channels/session-routes.ts";
