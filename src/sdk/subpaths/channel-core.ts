export {
  buildChannelOutboundSessionRoute,
  buildThreadAwareOutboundSessionRoute,
  recoverCurrentThreadSessionId,
} from "../access/session-keys.ts";
export { stripChannelTargetPrefix, stripTargetKindPrefix } from "../access/targets.ts";
export { buildChannelConfigSchema, createChannelConfigUiHints } from "../accounts/config-schema.ts";
export { clearAccountEntryFields } from "../accounts/edit.ts";
export { createChannelPluginBase, createChatChannelPlugin } from "../channels/chat-plugin.ts";
export type { ChannelPlugin } from "../channels/contract.ts";
export { defineChannelPluginEntry, defineSetupPluginEntry } from "../channels/entry.ts";
export type { OpenClawPluginApi } from "../entry/plugin-entry.ts";
export type { OpenClawConfig, PluginRuntime } from "../entry/types.ts";
export { tryReadSecretFileSync } from "../secrets/files.ts";
export { parseOptionalDelimitedEntries } from "../values/strings.ts";
