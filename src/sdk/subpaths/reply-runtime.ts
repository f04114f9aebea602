export type { MsgContext, ReplyPayload } from "../channels/contract.ts";
export { createInboundDebouncer, resolveInboundDebounceMs } from "../channels/debounce.ts";
export {
  createReplyDispatcher,
  createReplyDispatcherWithTyping,
  dispatchReplyWithBufferedBlockDispatcher,
  dispatchReplyWithBufferedBlockDispatcher as dispatchReplyWithDispatcher,
  type ReplyDispatcher,
  type ReplyDispatcherOptions,
} from "../channels/dispatcher.ts";
export { finalizeInboundContext } from "../channels/inbound-context.ts";
export { type ChunkMode, chunkMarkdownText } from "../channels/text.ts";
export { createReplyReferencePlanner } from "../replies/threading.ts";
export { HEARTBEAT_TOKEN, isAbortRequestText, isBtwRequestText } from "../text/visible.ts";
export * from "./reply-chunking.ts";
