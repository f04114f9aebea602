export { evaluateSupplementalContextVisibility, filterSupplementalContextItems } from "../access/senders.ts";
export { resolveChannelContextVisibilityMode } from "../replies/feedback.ts";
