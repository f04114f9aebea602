export { parseAgentSessionKey, resolveSessionAgentId, resolveSessionAgentIds } from "../access/session-keys.ts";
export { resolveStateDir } from "../files/places.ts";
export { listAgentIds, loadConfig as getRuntimeConfig, resolveDefaultAgentId } from "../host/members.ts";
export { SILENT_REPLY_TOKEN } from "../text/visible.ts";
export { jsonResult, readNumberParam, readPositiveIntegerParam, readStringParam } from "../tools/params.ts";
export { asNonArrayRecord as asToolParamsRecord } from "../values/records.ts";
