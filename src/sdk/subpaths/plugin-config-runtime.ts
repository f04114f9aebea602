export { requireRuntimeConfig, resolveLivePluginConfigObject, resolvePluginConfigObject } from "../host/members.ts";
