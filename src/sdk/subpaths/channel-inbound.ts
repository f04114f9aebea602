export { createInboundDebouncer, resolveInboundDebounceMs } from "../channels/debounce.ts";
export {
  type EnvelopeFormatOptions,
  formatAgentEnvelope,
  formatInboundEnvelope,
  resolveEnvelopeFormatOptions,
} from "../channels/envelope.ts";
export { buildChannelInboundEventContext } from "../channels/inbound-context.ts";
export {
  buildMentionRegexes,
  matchesMentionPatterns,
  matchesMentionWithExplicit,
  normalizeMentionText,
  resolveMentionGating,
  resolveMentionGatingWithBypass,
} from "../channels/mentions.ts";
