export { resolveOutboundSendDep } from "../replies/results.ts";
