export type { ReplyPayload } from "../channels/contract.ts";
export {
  dispatchReplyWithBufferedBlockDispatcher,
  dispatchReplyWithBufferedBlockDispatcher as dispatchReplyWithDispatcher,
} from "../channels/dispatcher.ts";
export { finalizeInboundContext } from "../channels/inbound-context.ts";
export { resolveChunkMode } from "../channels/text.ts";
