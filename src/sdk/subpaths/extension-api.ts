export * from "../agent/members.ts";
export {
  loadSessionStore,
  resolveSessionFilePath,
  resolveStorePath,
  saveSessionStore,
  updateSessionStore,
} from "../agent/sessions.ts";
export { DEFAULT_PROVIDER } from "../providers/model-refs.ts";
