export type { GroupPolicy } from "../access/group-policy.ts";
export { normalizeAccountId } from "../accounts/account-id.ts";
export {
  applyAccountNameToChannelSection,
  applySetupAccountConfigPatch,
  migrateBaseNameToDefaultAccount,
  patchScopedAccountConfig,
  patchTopLevelChannelConfigSection,
  prepareScopedSetupConfig,
} from "../accounts/edit.ts";
export type {
  ChannelSetupAdapter,
  ChannelSetupDmPolicy,
  ChannelSetupInput,
  ChannelSetupWizard,
  ChannelSetupWizardAdapter,
  RuntimeEnv,
} from "../channels/contract.ts";
export type { DmPolicy, OpenClawConfig } from "../entry/types.ts";
export { pathExists } from "../files/places.ts";
export type { WizardPrompter } from "../providers/types.ts";
export { hasConfiguredSecretInput, normalizeSecretInputString, type SecretInput } from "../secrets/input.ts";
export {
  addWildcardAllowFrom,
  createTopLevelChannelAllowFromSetter,
  createTopLevelChannelDmPolicySetter,
  createTopLevelChannelGroupPolicySetter,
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
  promptChannelAccessConfig,
  promptSingleChannelSecretInput,
  resolveAccountIdForConfigure,
  runSingleChannelSecretStep,
} from "../setup/prompts.ts";
export { createAllowFromSection } from "../setup/wizard.ts";
export { formatCliCommand, formatDocsLink, formatResolvedUnresolvedNote } from "../setup/wording.ts";
export { normalizeE164 } from "../values/strings.ts";
export * from "./setup-runtime.ts";
