export { buildPairingReply } from "../channels/pairing.ts";
export { readChannelAllowFromStore } from "../host/pairing.ts";
export { createStaticReplyToModeResolver } from "../replies/feedback.ts";
