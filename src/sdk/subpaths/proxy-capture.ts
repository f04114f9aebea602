export { isDebugProxyGlobalFetchPatchInstalled } from "../channels/unused-features.ts";
