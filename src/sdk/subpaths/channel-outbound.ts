export { createChannelRunQueue } from "../channels/activity.ts";
export {
  createDraftStreamLoop,
  createFinalizableDraftLifecycle,
  createFinalizableDraftStreamControlsForState,
  takeMessageIdAfterStop,
} from "../channels/drafts.ts";
export type { ChannelIngressQueue } from "../ingress/queue.ts";
export type { MessageReceipt } from "../replies/results.ts";
export * from "./channel-message.ts";
