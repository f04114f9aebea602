export { DEFAULT_ACCOUNT_ID } from "../accounts/account-id.ts";
export { setSetupChannelEnabled } from "../accounts/edit.ts";
export type { ChannelSetupAdapter, ChannelSetupInput, ChannelSetupWizard } from "../channels/contract.ts";
export {
  createOptionalChannelSetupAdapter,
  createOptionalChannelSetupSurface,
  createOptionalChannelSetupWizard,
  defineChannelSetupContract,
} from "../setup/adapters.ts";
export { createTopLevelChannelDmPolicy } from "../setup/dm-policy.ts";
export { promptAccountId } from "../setup/prompts.ts";
export { baseUrlTextInput, defineTokenCredential } from "../setup/wizard.ts";
export { formatDocsLink } from "../setup/wording.ts";
export { splitSetupEntries } from "../values/strings.ts";
