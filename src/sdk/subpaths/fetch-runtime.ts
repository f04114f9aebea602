export { captureChannelReadAuthority } from "../host/events.ts";
export { responseWithRelease } from "../network/bodies.ts";
export { createHttp1EnvHttpProxyAgent, createNodeProxyAgent } from "../network/dispatchers.ts";
export { matchesNoProxy } from "../network/no-proxy.ts";
export { makeProxyFetch, resolveEnvHttpProxyAgentOptions, resolveFetch } from "../network/proxy.ts";
export { withTrustedEnvProxyGuardedFetchMode } from "../network/ssrf.ts";
