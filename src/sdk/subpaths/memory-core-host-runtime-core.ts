export { parseAgentSessionKey, resolveSessionAgentId, resolveSessionAgentIds } from "../access/session-keys.ts";
export { listAgentIds, resolveDefaultAgentId } from "../agent/settings.ts";
export { resolveStateDir } from "../files/places.ts";
export { loadConfig as getRuntimeConfig } from "../host/config.ts";
export { SILENT_REPLY_TOKEN } from "../text/visible.ts";
export { jsonResult, readNumberParam, readPositiveIntegerParam, readStringParam } from "../tools/params.ts";
export { asNonArrayRecord as asToolParamsRecord } from "../values/records.ts";
