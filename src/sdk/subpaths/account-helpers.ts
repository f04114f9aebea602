export { resolveChannelMediaMaxBytes } from "../accounts/config-adapters.ts";
export {
  createAccountListHelpers,
  hasConfiguredAccountValue,
  mergeAccountConfig,
  resolveMergedAccountConfig,
} from "../accounts/resolve.ts";
export { describeAccountSnapshot, describeWebhookAccountSnapshot } from "../accounts/status.ts";
export { createAccountActionGate } from "../tools/actions.ts";
