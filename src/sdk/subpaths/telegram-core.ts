export { normalizeAccountId } from "../accounts/account-id.ts";
export { buildChannelConfigSchema } from "../accounts/config-schema.ts";
export type { ChannelPlugin } from "../channels/contract.ts";
export { getChatChannelMeta } from "../host/gateway.ts";
export { readReactionParams } from "../tools/actions.ts";
export {
  jsonResult,
  readNumberParam,
  readStringArrayParam,
  readStringOrNumberParam,
  readStringParam,
} from "../tools/params.ts";
