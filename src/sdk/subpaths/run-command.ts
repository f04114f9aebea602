export { runPluginCommandWithTimeout } from "../host/programs.ts";
