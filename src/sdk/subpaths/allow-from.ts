export {
  type AllowlistMatch,
  compileAllowlist,
  formatAllowFromLowercase,
  formatNormalizedAllowFromEntries,
  isAllowedParsedChatSender,
  isNormalizedSenderAllowed,
  mergeAllowlist,
  resolveAllowlistMatchByCandidates,
  resolveAllowlistMatchSimple,
  summarizeMapping,
} from "../access/allow-lists.ts";
