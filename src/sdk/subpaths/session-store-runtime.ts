export { loadSessionStore, resolveSessionFilePath, resolveStorePath, updateSessionStore } from "../agent/members.ts";
export { getSessionEntry, resolveSessionStoreEntry } from "../host/members.ts";
