export { captureChannelReadAuthority } from "../host/events.ts";
export { makeProxyFetch } from "../network/proxy.ts";
