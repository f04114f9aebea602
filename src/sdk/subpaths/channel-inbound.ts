export {
  createPreCryptoDirectDmAuthorizer,
  resolveInboundDirectDmAccessWithRuntime,
} from "../access/command-access.ts";
export { createInboundDebouncer, resolveInboundDebounceMs } from "../channels/debounce.ts";
export {
  hasFinalInboundReplyDispatch,
  hasVisibleInboundReplyDispatch,
  readAgentRunTerminalOutcome,
} from "../channels/dispatcher.ts";
export {
  type EnvelopeFormatOptions,
  formatAgentEnvelope,
  formatInboundEnvelope,
  resolveEnvelopeFormatOptions,
} from "../channels/envelope.ts";
export { buildChannelInboundEventContext } from "../channels/inbound-context.ts";
export { dispatchChannelInboundReply, runChannelInboundEvent } from "../channels/inbound-turn.ts";
export {
  buildMentionRegexes,
  matchesMentionPatterns,
  matchesMentionWithExplicit,
  normalizeMentionText,
  resolveMentionGating,
  resolveMentionGatingWithBypass,
} from "../channels/mentions.ts";
export { createDirectDmPreCryptoGuardPolicy, recordChannelBotPairLoopAndCheckSuppression } from "../ingress/floods.ts";
export {
  formatInboundFromLabel,
  formatLocationText,
  type NormalizedLocation,
  toLocationContext,
} from "../ingress/labels.ts";
export { implicitMentionKindWhen, resolveInboundMentionDecision } from "../ingress/mentions.ts";
export {
  createChannelInboundDebouncer,
  createChannelInboundEnvelopeBuilder,
  dispatchInboundDirectDm as dispatchInboundDirectDmWithRuntime,
  dispatchInboundDirectDm,
  resolveChannelInboundRouteEnvelope,
  resolveInboundSessionEnvelopeContext,
  shouldDebounceTextInbound,
  toInboundMediaFacts,
  toInboundMediaFactsWithMetadata,
} from "../ingress/turns.ts";
export { formatInboundMediaUnavailableText, logInboundDrop } from "../replies/feedback.ts";
export {
  createAcceptedChannelDeliveryResult,
  createChannelPartialDeliveryError,
  isChannelPartialDeliveryError,
  resolveInboundReplyDispatchCounts,
} from "../replies/results.ts";
