export {
  type AllowlistMatch,
  compileAllowlist,
  firstDefined,
  formatAllowFromLowercase,
  formatAllowlistMatchMeta,
  formatNormalizedAllowFromEntries,
  isAllowedParsedChatSender,
  isNormalizedSenderAllowed,
  isSenderIdAllowed,
  mapAllowlistResolutionInputs,
  mergeAllowlist,
  resolveAllowlistMatchByCandidates,
  resolveAllowlistMatchSimple,
  resolveCompiledAllowlistMatch,
  summarizeMapping,
} from "../access/allow-lists.ts";
export * from "../access/resolved-names.ts";
export { mergeDmAllowFromSources, resolveGroupAllowFromSources } from "../access/senders.ts";
export { resolveBasicAllowFromEntries } from "../setup/access-steps.ts";
