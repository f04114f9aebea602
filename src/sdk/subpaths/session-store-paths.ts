export { resolveStorePath } from "../agent/members.ts";
