export {
  createPreCryptoDirectDmAuthorizer,
  resolveInboundDirectDmAccessWithRuntime,
} from "../access/command-access.ts";
export { resolveInboundSupplementalSenderAllowed } from "../access/senders.ts";
export { createInboundDebouncer, resolveInboundDebounceMs } from "../channels/debounce.ts";
export {
  dispatchReplyFromConfigWithSettledDispatcher,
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
export {
  buildChannelInboundEventContext,
  buildChannelInboundEventContext as buildChannelTurnContext,
} from "../channels/inbound-context.ts";
export {
  dispatchChannelInboundReply,
  dispatchChannelInboundReply as dispatchChannelInboundTurn,
  dispatchChannelInboundReply as runPreparedInboundReply,
  runChannelInboundEvent,
} from "../channels/inbound-turn.ts";
export {
  buildMentionRegexes,
  matchesMentionPatterns,
  matchesMentionWithExplicit,
  normalizeMentionText,
  resolveMentionGating,
  resolveMentionGatingWithBypass,
} from "../channels/mentions.ts";
export {
  classifyChannelInboundEvent,
  classifyChannelInboundEvent as resolveUnmentionedGroupInboundPolicy,
  isGroupThreadRouteExclusive,
  resolveGroupThreadConfig,
  resolveGroupThreadConfig as resolveGroupThreadMentionFacts,
  resolveGroupThreadConfig as getGroupThreadDeliverySession,
} from "../channels/unused-features.ts";
export { createDirectDmPreCryptoGuardPolicy, recordChannelBotPairLoopAndCheckSuppression } from "../ingress/floods.ts";
export {
  formatInboundFromLabel,
  formatLocationText,
  type NormalizedLocation,
  toLocationContext,
} from "../ingress/labels.ts";
export * from "../ingress/media-facts.ts";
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
export { recordDroppedChannelInboundHistory } from "../replies/history.ts";
export {
  createAcceptedChannelDeliveryResult,
  createChannelPartialDeliveryError,
  isChannelPartialDeliveryError,
  resolveInboundReplyDispatchCounts,
} from "../replies/results.ts";
