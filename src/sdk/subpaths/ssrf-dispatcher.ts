export { resolvePinnedHostnameWithPolicy } from "../network/ssrf.ts";
