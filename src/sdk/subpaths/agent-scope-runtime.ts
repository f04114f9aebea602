export { resolveSessionAgentId, resolveSessionAgentId as resolveSessionAgentIdStrict } from "../access/session-keys.ts";
export { resolveAgentDir } from "../agent/members.ts";
export { listAgentIds, resolveAgentConfig, resolveDefaultAgentId } from "../host/members.ts";
