export { resolveAgentDir } from "../agent/members.ts";
export { listAgentIds, resolveAgentConfig, resolveDefaultAgentId } from "../host/members.ts";
