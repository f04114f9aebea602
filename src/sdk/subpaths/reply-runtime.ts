export type { MsgContext, ReplyPayload } from "../channels/contract.ts";
export { createInboundDebouncer, resolveInboundDebounceMs } from "../channels/debounce.ts";
export {
  createReplyDispatcher,
  createReplyDispatcherWithTyping,
  dispatchReplyWithBufferedBlockDispatcher,
  type ReplyDispatcher,
  type ReplyDispatcherOptions,
} from "../channels/dispatcher.ts";
export { finalizeInboundContext } from "../channels/inbound-context.ts";
export {
  type ChunkMode,
  chunkMarkdownText,
  chunkMarkdownTextWithMode,
  chunkText,
  chunkTextWithMode,
  resolveChunkMode,
  resolveTextChunkLimit,
} from "../channels/text.ts";
export {
  HEARTBEAT_TOKEN,
  isAbortRequestText,
  isBtwRequestText,
  isSilentReplyText,
  SILENT_REPLY_TOKEN,
} from "../text/visible.ts";
