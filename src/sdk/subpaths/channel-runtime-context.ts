export { getChannelRuntimeContext, registerChannelRuntimeContext } from "../channels/runtime-contexts.ts";
