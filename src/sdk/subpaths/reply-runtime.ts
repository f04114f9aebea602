export type { MsgContext, ReplyPayload } from "../channels/contract.ts";
export { createInboundDebouncer, resolveInboundDebounceMs } from "../channels/debounce.ts";
export {
  createReplyDispatcher,
  createReplyDispatcherWithTyping,
  dispatchInboundMessage,
  dispatchReplyWithBufferedBlockDispatcher,
  dispatchReplyWithBufferedBlockDispatcher as dispatchReplyWithDispatcher,
  dispatchReplyWithBufferedBlockDispatcher as dispatchInboundMessageWithBufferedDispatcher,
  dispatchReplyWithBufferedBlockDispatcher as dispatchInboundMessageWithDispatcher,
  getReplyFromConfig,
  type ReplyDispatcher,
  type ReplyDispatcherOptions,
  settleReplyDispatcher,
} from "../channels/dispatcher.ts";
export { finalizeInboundContext } from "../channels/inbound-context.ts";
export { type ChunkMode, chunkMarkdownText } from "../channels/text.ts";
export { createReplyReferencePlanner } from "../replies/threading.ts";
export { HEARTBEAT_TOKEN, isAbortRequestText, isBtwRequestText } from "../text/visible.ts";
export * from "./reply-chunking.ts";
