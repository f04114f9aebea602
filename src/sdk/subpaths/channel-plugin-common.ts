export { DEFAULT_ACCOUNT_ID, normalizeAccountId } from "../accounts/account-id.ts";
export { buildChannelConfigSchema } from "../accounts/config-schema.ts";
export {
  applyAccountNameToChannelSection,
  clearAccountEntryFields,
  deleteAccountFromConfigSection,
  migrateBaseNameToDefaultAccount,
  setAccountEnabledInConfigSection,
} from "../accounts/edit.ts";
export { formatPairingApproveHint } from "../channels/chat-plugin.ts";
export type { ChannelPlugin } from "../channels/contract.ts";
export { emptyPluginConfigSchema, type OpenClawPluginApi } from "../entry/plugin-entry.ts";
export { getChatChannelMeta } from "../host/gateway.ts";
export { PAIRING_APPROVED_MESSAGE } from "../setup/wording.ts";
