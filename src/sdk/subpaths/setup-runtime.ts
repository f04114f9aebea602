export { DEFAULT_ACCOUNT_ID } from "../accounts/account-id.ts";
export { patchChannelConfigForAccount, setSetupChannelEnabled } from "../accounts/edit.ts";
export type { ChannelSetupAdapter, ChannelSetupWizard } from "../channels/contract.ts";
export type { WizardPrompter } from "../providers/types.ts";
export {
  createAccountScopedAllowFromSection,
  createAccountScopedGroupAccessSection,
  createAllowlistSetupWizardProxy,
  parseMentionOrPrefixedId,
  resolveEntriesWithOptionalToken,
} from "../setup/access-steps.ts";
export {
  createEnvPatchedAccountSetupAdapter,
  createPatchedAccountSetupAdapter,
  createSetupInputPresenceValidator,
} from "../setup/adapters.ts";
export {
  createLegacyCompatChannelDmPolicy,
  createTopLevelChannelDmPolicy,
  mergeAllowFromEntries,
} from "../setup/dm-policy.ts";
export { promptParsedAllowFromForAccount, resolveSetupAccountId } from "../setup/prompts.ts";
export {
  baseUrlTextInput,
  createDelegatedSetupWizardProxy,
  createStandardChannelSetupStatus,
  defineTokenCredential,
} from "../setup/wizard.ts";
export { createSetupTranslator } from "../setup/wording.ts";
export { splitSetupEntries } from "../values/strings.ts";
