export { createDependentCredentialStatusIssueCollector } from "../accounts/credential-status.ts";
export {
  buildBaseAccountStatusSnapshot,
  buildBaseChannelStatusSummary,
  buildComputedAccountStatusSnapshot,
  buildProbeChannelStatusSummary,
  buildRuntimeAccountStatusSnapshot,
  buildTokenChannelStatusSummary,
  buildWebhookChannelStatusSummary,
  type ChannelStatusIssue,
  collectIssuesForEnabledAccounts,
  collectStatusIssuesFromLastError,
  createAsyncComputedAccountStatusAdapter,
  createComputedAccountStatusAdapter,
  createDefaultChannelRuntimeState,
  standardDmPolicyOpenIssue,
  standardNotConfiguredIssue,
} from "../accounts/status.ts";
export type { ChannelAccountSnapshot } from "../channels/contract.ts";
export { isRecord } from "../values/records.ts";
export { normalizeOptionalString as asString } from "../values/strings.ts";
