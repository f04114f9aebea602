export {
  resolveSessionAgentId,
  resolveSessionAgentId as resolveSessionAgentIdStrict,
  resolveSessionAgentIds,
  resolveSessionAgentIds as resolveSessionAgentIdsStrict,
} from "../access/session-keys.ts";
export { resolveAgentDir, resolveAgentWorkspaceDir } from "../agent/members.ts";
export { listAgentIds, resolveAgentConfig, resolveDefaultAgentId } from "../agent/settings.ts";
