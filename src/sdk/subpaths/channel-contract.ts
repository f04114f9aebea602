export type { ChannelStatusIssue } from "../accounts/status.ts";
export type * from "../channels/contract.ts";
