export { createChannelRunQueue } from "../channels/activity.ts";
export {
  createDraftStreamLoop,
  createFinalizableDraftLifecycle,
  createFinalizableDraftStreamControlsForState,
  takeMessageIdAfterStop,
} from "../drafts/stream.ts";
export type { ChannelIngressQueue } from "../ingress/queue.ts";
export type { MessageReceipt } from "../replies/results.ts";
export * from "./channel-message.ts";
