export { createChannelRuntime } from "../channels/runtime.ts";
