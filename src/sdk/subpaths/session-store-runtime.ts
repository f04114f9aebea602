export { loadSessionStore, resolveSessionFilePath, resolveStorePath } from "../agent/members.ts";
export { resolveSessionStoreEntry } from "../host/members.ts";
