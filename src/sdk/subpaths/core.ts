export { KeyedQueue as KeyedAsyncQueue } from "../../core/keyed-queue.ts";
export type { AllowlistMatch } from "../access/allow-lists.ts";
export {
  buildChannelOutboundSessionRoute,
  buildThreadAwareOutboundSessionRoute,
  type ChannelOutboundSessionRoute,
  recoverCurrentThreadSessionId,
  resolveThreadSessionKeys,
} from "../access/session-keys.ts";
export { stripChannelTargetPrefix, stripTargetKindPrefix } from "../access/targets.ts";
export { DEFAULT_ACCOUNT_ID, normalizeAccountId } from "../accounts/account-id.ts";
export {
  buildChannelConfigSchema,
  buildJsonChannelConfigSchema,
  emptyChannelConfigSchema,
} from "../accounts/config-schema.ts";
export type { ChannelDirectoryEntry } from "../accounts/directory.ts";
export {
  applyAccountNameToChannelSection,
  clearAccountEntryFields,
  deleteAccountFromConfigSection,
  migrateBaseNameToDefaultAccount,
  setAccountEnabledInConfigSection,
} from "../accounts/edit.ts";
export { buildMemorySystemPromptAddition, delegateCompactionToRuntime } from "../agent/compaction.ts";
export { createChannelPluginBase, createChatChannelPlugin, formatPairingApproveHint } from "../channels/chat-plugin.ts";
export type {
  ChannelAccountSnapshot,
  ChannelMessagingAdapter,
  ChannelOutboundAdapter,
  ChannelPlugin,
  ReplyPayload,
} from "../channels/contract.ts";
export { defineChannelPluginEntry, defineSetupPluginEntry } from "../channels/entry.ts";
export { buildAgentSessionKey } from "../channels/routes.ts";
export { resolveConfiguredAcpBindingRecord } from "../channels/unused-features.ts";
export { buildJsonPluginConfigSchema, buildPluginConfigSchema } from "../entry/config-schema.ts";
export {
  definePluginEntry,
  emptyPluginConfigSchema,
  type OpenClawPluginConfigSchema,
  type OpenClawPluginDefinition,
} from "../entry/plugin-entry.ts";
export type * from "../entry/types.ts";
export { detectMime, getDefaultMediaLocalRoots, loadOutboundMediaFromUrl } from "../files/media.ts";
export { getChatChannelMeta, resolveGatewayPort } from "../host/gateway.ts";
export { createSubsystemLogger } from "../host/logging.ts";
export type { NormalizedLocation } from "../ingress/labels.ts";
export { resolveTailscalePublishedHost } from "../network/tailnet.ts";
export type {
  ProviderAuthContext,
  ProviderAuthMethod,
  ProviderAuthResult,
  ProviderCatalogContext,
  ProviderCatalogResult,
  ProviderPrepareExtraParamsContext,
  ProviderReplayPolicy,
  ProviderResolveDynamicModelContext,
  ProviderRuntimeModel,
  ProviderUsageSnapshot,
  ProviderWrapStreamFnContext,
  WizardPrompter,
} from "../providers/types.ts";
export type { HistoryEntry } from "../replies/history.ts";
export {
  DEFAULT_SECRET_FILE_MAX_BYTES,
  loadSecretFileSync,
  readSecretFileSync,
  tryReadSecretFileSync,
} from "../secrets/files.ts";
export { isSecretRef } from "../secrets/input.ts";
export { generateSecureToken, generateSecureUuid } from "../secrets/tokens.ts";
export { addWildcardAllowFrom } from "../setup/dm-policy.ts";
export { createActionGate, readReactionParams } from "../tools/actions.ts";
export { jsonResult, readNumberParam, readStringArrayParam, readStringParam } from "../tools/params.ts";
export { channelTargetSchema, channelTargetsSchema, optionalStringEnum, stringEnum } from "../tools/schemas.ts";
export { parseStrictPositiveInteger } from "../values/numbers.ts";
export { createDedupeCache, resolveGlobalDedupeCache } from "../values/recent.ts";
export { normalizeAtHashSlug, normalizeHyphenSlug, parseOptionalDelimitedEntries } from "../values/strings.ts";
export { formatZonedTimestamp } from "../values/times.ts";
export { enqueueKeyedTask } from "../values/waiting.ts";
export { isTrustedProxyAddress, resolveClientIp } from "../webhooks/client-address.ts";
