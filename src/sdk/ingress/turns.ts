import type { Config } from "../../config/setting.ts";
import type { Awaitable, Fields } from "../../core/values.ts";
import { currentLink } from "../../dialects/link.ts";
import { createChannelRuntime } from "../../dialects/openclaw/channels/runtime.ts";
import { resolveStorePath } from "../agent/sessions.ts";
import { hasControlCommand } from "../channels/command-gate.ts";
import type { MsgContext } from "../channels/contract.ts";
import {
  createInboundDebouncer,
  type Debouncer,
  type DebouncerOptions,
  resolveInboundDebounceMs,
} from "../channels/debounce.ts";
import { type AgentEnvelopeParams, formatAgentEnvelope, resolveEnvelopeFormatOptions } from "../channels/envelope.ts";
import { finalizeInboundContext } from "../channels/inbound-context.ts";
import { type ChannelTurn, dispatchChannelInboundReply } from "../channels/inbound-turn.ts";
import { runPassiveAccountLifecycle } from "../channels/lifecycle.ts";
import { type ResolvedAgentRoute, type RouteInput, resolveAgentRoute } from "../channels/routes.ts";
import { normalizeOutboundReplyPayload, type OutboundReplyPayload } from "../replies/payloads.ts";

// Shorthands for the steps between a message's arrival and its turn.

type Chat = RouteInput & { cfg: Config };
type BuildEnvelope = (message: AgentEnvelopeParams) => string;

export const createChannelInboundEnvelopeBuilder =
  ({ cfg }: { cfg: Config }): BuildEnvelope =>
  (message) =>
    formatAgentEnvelope({ envelope: resolveEnvelopeFormatOptions(cfg), ...message });

export const resolveChannelInboundRouteEnvelope = (
  chat: Chat,
): { route: ResolvedAgentRoute; buildEnvelope: BuildEnvelope } => ({
  route: resolveAgentRoute(chat),
  buildEnvelope: createChannelInboundEnvelopeBuilder(chat),
});

export function resolveInboundRouteEnvelopeBuilderWithRuntime(chat: Chat & { sessionStore?: string }): {
  route: ResolvedAgentRoute;
  buildEnvelope(message: AgentEnvelopeParams): { storePath: string; body: string };
} {
  const { route, buildEnvelope } = resolveChannelInboundRouteEnvelope(chat);
  return {
    route,
    buildEnvelope: (message) => ({
      storePath: resolveStorePath(chat.sessionStore, route),
      body: buildEnvelope(message),
    }),
  };
}

export const resolveInboundSessionEnvelopeContext = ({ cfg, agentId }: { cfg: Config; agentId: string }): Fields => ({
  storePath: resolveStorePath(undefined, { agentId }),
  envelopeOptions: resolveEnvelopeFormatOptions(cfg),
});

/** Only plain text waits for more to follow. */
export const shouldDebounceTextInbound = (message: {
  text?: string | null;
  hasMedia?: boolean;
  allowDebounce?: boolean;
}): boolean =>
  message.allowDebounce !== false &&
  !message.hasMedia &&
  Boolean(message.text?.trim()) &&
  !hasControlCommand(message.text ?? "");

export function createChannelInboundDebouncer<Item>(
  options: Omit<DebouncerOptions<Item>, "debounceMs"> & { cfg: Config; channel: string; debounceMsOverride?: number },
): { debounceMs: number; debouncer: Debouncer<Item> } {
  const debounceMs = resolveInboundDebounceMs({ ...options, overrideMs: options.debounceMsOverride });
  return { debounceMs, debouncer: createInboundDebouncer({ ...options, debounceMs }) };
}

export const runStoppablePassiveMonitor = (monitor: {
  abortSignal?: AbortSignal;
  start(): Promise<{ stop(): unknown }>;
}): Promise<void> => runPassiveAccountLifecycle({ ...monitor, stop: (running) => running.stop() });

interface Replying extends Pick<ChannelTurn, "replyOptions" | "turnAdoptionLifecycle"> {
  deliver(payload: OutboundReplyPayload): Awaitable<unknown>;
  onDispatchError?(error: unknown, info: { kind: string }): void;
}

/** Has a message answered, and hands each reply to `deliver`. */
export async function dispatchInboundReplyWithBase({
  deliver,
  onDispatchError,
  ...turn
}: Replying & { ctxPayload: MsgContext }): Promise<void> {
  const delivery: ChannelTurn["delivery"] = {
    deliver: (payload) => deliver(normalizeOutboundReplyPayload({ ...payload })),
    onError: onDispatchError,
  };
  await dispatchChannelInboundReply({ ...turn, delivery });
}

type DirectMessage = Chat &
  Replying &
  Record<
    "channelLabel" | "conversationLabel" | "senderId" | "senderAddress" | "recipientAddress" | "messageId" | "rawBody",
    string
  > &
  Partial<Record<"bodyForAgent" | "commandBody" | "originatingTo", string>> & {
    timestamp?: number;
    commandAuthorized?: boolean;
    extraContext?: Fields;
  };

/** Routes a direct message from an admitted sender, and has it answered. */
export async function dispatchInboundDirectDm(
  message: DirectMessage,
): Promise<{ route: ResolvedAgentRoute; ctxPayload: MsgContext }> {
  const { channel, rawBody, timestamp, conversationLabel } = message;
  const { route, buildEnvelope } = resolveChannelInboundRouteEnvelope(message);
  const ctxPayload = finalizeInboundContext<MsgContext>({
    Body: buildEnvelope({ channel: message.channelLabel, from: conversationLabel, body: rawBody, timestamp }),
    BodyForAgent: message.bodyForAgent ?? rawBody,
    RawBody: rawBody,
    CommandBody: message.commandBody ?? rawBody,
    CommandAuthorized: message.commandAuthorized,
    From: message.senderAddress,
    To: message.recipientAddress,
    SenderId: message.senderId,
    ConversationLabel: conversationLabel,
    ChatType: "direct",
    SessionKey: route.sessionKey,
    AccountId: route.accountId,
    Provider: channel,
    OriginatingChannel: channel,
    OriginatingTo: message.originatingTo ?? message.senderAddress,
    MessageSid: message.messageId,
    Timestamp: timestamp,
    ...message.extraContext,
  });
  await dispatchInboundReplyWithBase({ ...message, ctxPayload });
  return { route, ctxPayload };
}

/** Notes when a session last had a message. The session itself is stored when the message is dispatched. */
export function recordInboundSession(message: { sessionKey: string; ctx?: MsgContext }): Promise<void> {
  const { session } = createChannelRuntime(currentLink()) as {
    session: { recordInboundSession: typeof recordInboundSession };
  };
  return session.recordInboundSession(message);
}

/** A message's attachments, as a context holds them. */
export const toInboundMediaFacts = (files?: Fields[] | null, defaults?: Fields): Fields[] =>
  (files ?? []).map((file) => ({ ...defaults, ...file }));

export const toInboundMediaFactsWithMetadata = async (files?: Fields[], defaults?: Fields): Promise<Fields[]> =>
  toInboundMediaFacts(files, defaults);

export const recordChannelActivity = (event: {
  channel: string;
  accountId?: string;
  direction: string;
  at?: number;
}): void => createChannelRuntime(currentLink()).activity.record(event);
