export { buildAccountScopedDmSecurityPolicy } from "../channels/chat-plugin.ts";
export {
  type ChannelGroupPolicy,
  resolveChannelGroupPolicy,
  resolveChannelGroupRequireMention,
} from "../channels/groups.ts";
