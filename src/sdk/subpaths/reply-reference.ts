export { isSingleUseReplyToMode } from "../replies/payloads.ts";
