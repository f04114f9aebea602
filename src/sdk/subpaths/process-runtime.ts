export { runCommandWithTimeout } from "../host/members.ts";
