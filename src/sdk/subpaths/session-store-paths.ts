export { resolveStorePath } from "../agent/sessions.ts";
