export {
  captureWsEvent,
  createDebugProxyWebSocketAgent,
  isDebugProxyGlobalFetchPatchInstalled,
  resolveDebugProxySettings,
} from "../channels/unused-features.ts";
