export {
  channelBlockedPatch,
  channelReadyPatch,
  channelStoppedPatch,
  createConnectedChannelStatusPatch,
  createTransportActivityStatusPatch,
} from "../accounts/status.ts";
export { safeParseJson } from "../values/records.ts";
export { isLoopbackHost } from "../webhooks/client-address.ts";
