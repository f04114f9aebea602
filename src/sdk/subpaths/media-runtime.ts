export { resolveChannelMediaMaxBytes } from "../accounts/config-adapters.ts";
