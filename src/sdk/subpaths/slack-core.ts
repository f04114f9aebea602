export { buildChannelConfigSchema } from "../accounts/config-schema.ts";
export type { ChannelPlugin } from "../channels/contract.ts";
export { getChatChannelMeta } from "../host/gateway.ts";
export { createActionGate, readReactionParams } from "../tools/actions.ts";
export { jsonResult, readNumberParam, readStringParam } from "../tools/params.ts";
