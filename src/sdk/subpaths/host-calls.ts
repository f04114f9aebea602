export * from "../host-calls/environment.ts";
export * from "../host-calls/gateway.ts";
export * from "../host-calls/host-calls.ts";
export * from "../host-calls/workspace.ts";
