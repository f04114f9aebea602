export {
  channelBlockedPatch,
  channelReadyPatch,
  channelStoppedPatch,
  createConnectedChannelStatusPatch,
} from "../accounts/status.ts";
export { safeParseJson } from "../values/records.ts";
export { isLoopbackHost } from "../webhooks/client-address.ts";
