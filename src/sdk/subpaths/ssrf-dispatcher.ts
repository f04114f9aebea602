export { closeDispatcher, createPinnedDispatcher } from "../network/dispatchers.ts";
export { resolvePinnedHostnameWithPolicy } from "../network/ssrf.ts";
