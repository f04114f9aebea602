export {
  buildAgentMainSessionKey,
  buildOutboundBaseSessionKey,
  DEFAULT_MAIN_KEY,
  deriveLastRoutePolicy,
  isCronSessionKey,
  isSubagentSessionKey,
  normalizeAgentId,
  normalizeMainKey,
  normalizeMessageChannel,
  normalizeOutboundThreadId,
  parseAgentSessionKey,
  parseThreadSessionSuffix,
  resolveAgentIdFromSessionKey,
  resolveInboundLastRouteSessionKey,
  resolveThreadSessionKeys,
} from "../access/session-keys.ts";
export { DEFAULT_ACCOUNT_ID, normalizeAccountId, normalizeOptionalAccountId } from "../accounts/account-id.ts";
export { resolveAccountEntry } from "../accounts/resolve.ts";
export { buildAgentSessionKey, type ResolvedAgentRoute, resolveAgentRoute } from "../channels/routes.ts";
