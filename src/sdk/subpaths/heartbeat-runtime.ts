export { requestHeartbeat, requestHeartbeat as requestHeartbeatNow } from "../agent/wake.ts";
