export {
  DM_GROUP_ACCESS_REASON,
  evaluateSupplementalContextVisibility,
  resolveDmGroupAccessDecision,
  resolveDmGroupAccessWithLists,
  resolveEffectiveAllowFromLists,
} from "../access/senders.ts";
export {
  fileExists,
  pathExists,
  readRegularFile,
  resolvePreferredOpenClawTmpDir,
  statRegularFileSync,
} from "../files/places.ts";
export { readStoreAllowFromForDmPolicy } from "../host/pairing.ts";
export { resolvePinnedHostnameWithPolicy, SsrFBlockedError, type SsrFPolicy } from "../network/ssrf.ts";
export { redactSensitiveText } from "../secrets/redact.ts";
export { safeEqualSecret } from "../secrets/tokens.ts";
export { extractErrorCode, formatErrorMessage } from "../values/errors.ts";
export { withTimeout } from "../values/waiting.ts";
