export { resolveChannelConfigWrites } from "../accounts/config-adapters.ts";
