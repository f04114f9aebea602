export * from "../accounts/credential-status.ts";
export {
  buildBaseChannelStatusSummary,
  buildComputedAccountStatusSnapshot,
  buildProbeChannelStatusSummary,
  buildTokenChannelStatusSummary,
  collectStatusIssuesFromLastError,
  createDefaultChannelRuntimeState,
} from "../accounts/status.ts";
export { PAIRING_APPROVED_MESSAGE } from "../setup/wording.ts";
