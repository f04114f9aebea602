export {
  evaluateSupplementalContextVisibility,
  filterSupplementalContextItems,
  shouldIncludeSupplementalContext,
} from "../access/senders.ts";
export { resolveChannelContextVisibilityMode } from "../replies/feedback.ts";
