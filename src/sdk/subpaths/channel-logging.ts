export { logAckFailure, logInboundDrop, logTypingFailure } from "../replies/feedback.ts";
