export type { ChannelOutboundAdapter } from "../channels/contract.ts";
export {
  attachChannelToResult,
  attachChannelToResults,
  buildChannelSendResult,
  createAttachedChannelResultAdapter,
  createEmptyChannelResult,
  createRawChannelSendResultAdapter,
} from "../replies/results.ts";
