export * from "../host-calls/host-calls.ts";
