export { isSingleUseReplyToMode } from "../replies/payloads.ts";
export { createReplyReferencePlanner } from "../replies/threading.ts";
