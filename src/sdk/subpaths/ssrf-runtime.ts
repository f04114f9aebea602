export {
  createLegacyPrivateNetworkDoctorContract,
  hasLegacyFlatAllowPrivateNetworkAlias,
  migrateLegacyFlatAllowPrivateNetworkAlias,
} from "../accounts/migrations.ts";
export {
  assertHttpUrlTargetsPrivateNetwork,
  buildHostnameAllowlistPolicyFromSuffixAllowlist,
  fetchWithSsrFGuard,
  isBlockedHostnameOrIp,
  isBlockedHostnameOrIp as isPrivateOrLoopbackHost,
  isPrivateIpAddress,
  isPrivateNetworkOptInEnabled,
  resolvePinnedHostnameWithPolicy,
  resolvePinnedHostnameWithPolicy as resolvePinnedHostname,
  SsrFBlockedError,
  type SsrFPolicy,
  ssrfPolicyFromHttpBaseUrlAllowedHostname,
  ssrfPolicyFromPrivateNetworkOptIn as ssrfPolicyFromAllowPrivateNetwork,
  ssrfPolicyFromPrivateNetworkOptIn as ssrfPolicyFromDangerouslyAllowPrivateNetwork,
  ssrfPolicyFromPrivateNetworkOptIn,
} from "../network/ssrf.ts";
export { formatErrorMessage } from "../values/errors.ts";
export { isLoopbackHost } from "../webhooks/client-address.ts";
