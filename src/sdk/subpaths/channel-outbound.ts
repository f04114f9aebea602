export type { ChannelIngressQueue } from "../ingress/queue.ts";
export type { MessageReceipt } from "../replies/results.ts";
export * from "./channel-message.ts";
