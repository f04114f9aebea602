export { createChannelConfigUiHints } from "../accounts/config-schema.ts";
