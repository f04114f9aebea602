export type { ReplyPayload } from "../channels/contract.ts";
export {
  type ChunkMode,
  chunkMarkdownTextWithMode,
  chunkText,
  chunkTextWithMode,
  resolveChunkMode,
  resolveTextChunkLimit,
} from "../channels/text.ts";
export { isSilentReplyText, SILENT_REPLY_TOKEN } from "../text/visible.ts";
