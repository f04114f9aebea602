export type { GroupPolicy } from "../access/group-policy.ts";
export { DEFAULT_ACCOUNT_ID, normalizeAccountId } from "../accounts/account-id.ts";
export {
  applyAccountNameToChannelSection,
  applySetupAccountConfigPatch,
  migrateBaseNameToDefaultAccount,
  patchChannelConfigForAccount,
  patchScopedAccountConfig,
  patchTopLevelChannelConfigSection,
  prepareScopedSetupConfig,
  setSetupChannelEnabled,
} from "../accounts/edit.ts";
export type { ChannelSetupAdapter, ChannelSetupWizard } from "../channels/contract.ts";
export { pathExists } from "../files/places.ts";
export type { WizardPrompter } from "../providers/types.ts";
export { hasConfiguredSecretInput, normalizeSecretInputString, type SecretInput } from "../secrets/input.ts";
export {
  createEnvPatchedAccountSetupAdapter,
  createPatchedAccountSetupAdapter,
  createSetupInputPresenceValidator,
} from "../setup/adapters.ts";
export {
  addWildcardAllowFrom,
  createTopLevelChannelAllowFromSetter,
  createTopLevelChannelDmPolicy,
  createTopLevelChannelDmPolicySetter,
  createTopLevelChannelGroupPolicySetter,
  mergeAllowFromEntries,
  normalizeAllowFromEntries,
  parseSetupEntriesWithParser,
  setTopLevelChannelAllowFrom,
  setTopLevelChannelDmPolicyWithAllowFrom,
  setTopLevelChannelGroupPolicy,
} from "../setup/dm-policy.ts";
export {
  buildSingleChannelSecretPromptState,
  createPromptParsedAllowFromForAccount,
  createTopLevelChannelParsedAllowFromPrompt,
  promptAccountId,
  promptParsedAllowFromForAccount,
  promptSingleChannelSecretInput,
  resolveAccountIdForConfigure,
  resolveSetupAccountId,
  runSingleChannelSecretStep,
} from "../setup/prompts.ts";
export {
  baseUrlTextInput,
  createAllowFromSection,
  createDelegatedSetupWizardProxy,
  createStandardChannelSetupStatus,
  defineTokenCredential,
} from "../setup/wizard.ts";
export {
  createSetupTranslator,
  formatCliCommand,
  formatDocsLink,
  formatResolvedUnresolvedNote,
} from "../setup/wording.ts";
export { normalizeE164, splitSetupEntries } from "../values/strings.ts";
