export {
  type AllowlistMatch,
  formatAllowFromLowercase,
  formatNormalizedAllowFromEntries,
  isAllowedParsedChatSender,
  isNormalizedSenderAllowed,
  mergeAllowlist,
  resolveAllowlistMatchByCandidates,
  resolveAllowlistMatchSimple,
  summarizeMapping,
} from "../access/allow-lists.ts";
