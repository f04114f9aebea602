export { requireRuntimeConfig, resolvePluginConfigObject } from "../host/members.ts";
