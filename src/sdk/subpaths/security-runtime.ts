export { resolvePinnedMainDmOwnerFromAllowlist } from "../access/allow-lists.ts";
export { resolveDmGroupAccessWithCommandGate } from "../access/command-access.ts";
export {
  DM_GROUP_ACCESS_REASON,
  evaluateSupplementalContextVisibility,
  filterSupplementalContextItems,
  resolveDmGroupAccessDecision,
  resolveDmGroupAccessWithLists,
  resolveEffectiveAllowFromLists,
  shouldIncludeSupplementalContext,
} from "../access/senders.ts";
export { wrapWebContent } from "../capabilities/search.ts";
export { sanitizeUntrustedFileName } from "../files/downloads.ts";
export {
  fileExists,
  isPathInside,
  pathExists,
  readRegularFile,
  resolvePreferredOpenClawTmpDir,
  statRegularFileSync,
  writeExternalFileWithinRoot,
} from "../files/places.ts";
export { root } from "../files/root.ts";
export { FsSafeError } from "../files/root-paths.ts";
export { readStoreAllowFromForDmPolicy } from "../host/pairing.ts";
export { buildChannelMetadata, buildChannelMetadata as buildUntrustedChannelMetadata } from "../ingress/labels.ts";
export { resolvePinnedHostnameWithPolicy, SsrFBlockedError, type SsrFPolicy } from "../network/ssrf.ts";
export { redactSensitiveText } from "../secrets/redact.ts";
export { safeEqualSecret } from "../secrets/tokens.ts";
export { wrapExternalContent } from "../text/visible.ts";
export { extractErrorCode, formatErrorMessage } from "../values/errors.ts";
export { withTimeout } from "../values/waiting.ts";
