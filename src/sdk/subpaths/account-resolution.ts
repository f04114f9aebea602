export { DEFAULT_ACCOUNT_ID, normalizeAccountId, normalizeOptionalAccountId } from "../accounts/account-id.ts";
export {
  createAccountListHelpers,
  hasConfiguredAccountValue,
  listCombinedAccountIds,
  listConfiguredAccountIds,
  mergeAccountConfig,
  resolveAccountEntry,
  resolveAccountWithDefaultFallback,
  resolveListedDefaultAccountId,
  resolveMergedAccountConfig,
  resolveNormalizedAccountEntry,
} from "../accounts/resolve.ts";
export { describeAccountSnapshot } from "../accounts/status.ts";
export { pathExists, resolveUserPath } from "../files/places.ts";
export { createAccountActionGate } from "../tools/actions.ts";
export { normalizeE164 } from "../values/strings.ts";
