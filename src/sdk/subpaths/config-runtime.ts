export { isDangerousNameMatchingEnabled, resolveDangerousNameMatchingEnabled } from "../accounts/config-adapters.ts";
export {
  type ChannelGroupPolicy,
  resolveChannelGroupPolicy,
  resolveChannelGroupRequireMention,
} from "../channels/groups.ts";
export { type MarkdownTableMode, resolveMarkdownTableMode } from "../channels/text.ts";
export { coerceSecretRef, resolveConfiguredSecretInputString } from "../secrets/input.ts";
