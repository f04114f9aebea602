export { requireRuntimeConfig, resolveLivePluginConfigObject, resolvePluginConfigObject } from "../host/config.ts";
