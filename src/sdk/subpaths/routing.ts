export { DEFAULT_ACCOUNT_ID, normalizeAccountId, normalizeOptionalAccountId } from "../accounts/account-id.ts";
export { resolveAccountEntry } from "../accounts/resolve.ts";
export { buildAgentSessionKey, type ResolvedAgentRoute, resolveAgentRoute } from "../channels/routes.ts";
