export { runCommandWithTimeout } from "../host/programs.ts";
