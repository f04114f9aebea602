export { loadSessionStore, resolveSessionFilePath, resolveStorePath } from "../agent/members.ts";
export { getSessionEntry, resolveSessionStoreEntry } from "../host/members.ts";
