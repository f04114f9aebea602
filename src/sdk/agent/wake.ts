import { fromRuntime } from "../runtime-members.ts";

export const enqueueSystemEvent = fromRuntime("system", "enqueueSystemEvent");
export const requestHeartbeat = fromRuntime("system", "requestHeartbeat");
export const requestHeartbeatNow = fromRuntime("system", "requestHeartbeatNow");
export const runHeartbeatOnce = fromRuntime("system", "runHeartbeatOnce");
