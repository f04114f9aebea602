export { resolveRequestUrl } from "../network/ssrf.ts";
export { isLoopbackHost } from "../webhooks/client-address.ts";
