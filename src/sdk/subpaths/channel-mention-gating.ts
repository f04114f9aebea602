export { buildMentionRegexes, normalizeMentionText } from "../channels/mentions.ts";
export { implicitMentionKindWhen, resolveInboundMentionDecision } from "../ingress/mentions.ts";
export { CURRENT_MESSAGE_MARKER } from "../replies/history.ts";
