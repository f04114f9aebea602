export { closeDispatcher, createPinnedDispatcher } from "../network/dispatchers.ts";
export {
  fetchWithSsrFGuard,
  isBlockedHostnameOrIp,
  isBlockedHostnameOrIp as isPrivateOrLoopbackHost,
  isHttpsUrlAllowedByHostnameSuffixAllowlist,
  normalizeHostnameSuffixAllowlist,
  resolvePinnedHostnameWithPolicy,
  resolvePinnedHostnameWithPolicy as resolvePinnedHostname,
  SsrFBlockedError,
  type SsrFPolicy,
  ssrfPolicyFromHttpBaseUrlAllowedHostname,
  ssrfPolicyFromHttpBaseUrlAllowedHostname as ssrfPolicyFromHttpBaseUrlAllowedOrigin,
} from "../network/ssrf.ts";
export { formatErrorMessage } from "../values/errors.ts";
export { isLoopbackHost } from "../webhooks/client-address.ts";
export * from "./ssrf-policy.ts";
