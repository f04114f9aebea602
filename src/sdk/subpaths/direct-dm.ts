export { dispatchInboundDirectDm as dispatchInboundDirectDmWithRuntime } from "../ingress/turns.ts";
export * from "./direct-dm-access.ts";
export * from "./direct-dm-guard-policy.ts";
