export { runPluginCommandWithTimeout } from "../host/members.ts";
