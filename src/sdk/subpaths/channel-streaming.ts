export { resolveChannelStreamingChunkMode } from "../replies/feedback.ts";
