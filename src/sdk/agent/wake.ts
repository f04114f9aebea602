import { fromRuntime } from "../runtime-members.ts";

export const enqueueSystemEvent = fromRuntime("system", "enqueueSystemEvent");
export const requestHeartbeat = fromRuntime("system", "requestHeartbeat");
