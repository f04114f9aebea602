import type { Fields } from "../../core/values.ts";
import type { MsgContext } from "./contract.ts";

/** Fills in the bodies that were left out. A sender may run commands only if the plugin said so. */
export function finalizeInboundContext<Context extends MsgContext>(context: Context): Context {
  const plain = context.CommandBody ?? context.RawBody ?? context.Body ?? "";
  return Object.assign(context, {
    Body: context.Body ?? "",
    BodyForAgent: context.BodyForAgent ?? plain,
    BodyForCommands: context.BodyForCommands ?? plain,
    CommandAuthorized: context.CommandAuthorized === true,
  });
}

export interface InboundFacts {
  channel: string;
  accountId?: string;
  provider?: string;
  surface?: string;
  messageId?: string;
  timestamp?: number;
  from?: string;
  sender?: { id?: string; name?: string; username?: string };
  conversation: { kind: string; id: string; label?: string; threadId?: string };
  route: { accountId?: string; routeSessionKey: string; dispatchSessionKey?: string };
  reply: { to: string; originatingTo?: string; replyToId?: string; messageThreadId?: string | number };
  message: {
    rawBody: string;
    body?: string;
    bodyForAgent?: string;
    commandBody?: string;
    inboundHistory?: MsgContext["InboundHistory"];
  };
  access?: { commands?: { authorized?: boolean }; mentions?: { wasMentioned?: boolean } };
  media?: MsgContext["media"];
  supplemental?: {
    quote?: { body?: string };
    thread?: { starterBody?: string; historyBody?: string };
    groupSystemPrompt?: string;
  };
  extra?: Fields;
}

/** The same context, from the grouped facts that newer plugins give. */
export function buildChannelInboundEventContext(facts: InboundFacts): MsgContext {
  const { channel, sender, conversation, route, reply, message, access, supplemental } = facts;
  return finalizeInboundContext({
    Body: message.body ?? message.rawBody,
    BodyForAgent: message.bodyForAgent,
    RawBody: message.rawBody,
    CommandBody: message.commandBody ?? message.rawBody,
    From: facts.from,
    To: reply.to,
    SessionKey: route.dispatchSessionKey ?? route.routeSessionKey,
    AccountId: route.accountId ?? facts.accountId,
    ChatType: conversation.kind,
    ConversationLabel: conversation.label,
    SenderId: sender?.id,
    SenderName: sender?.name,
    SenderUsername: sender?.username,
    Provider: facts.provider ?? channel,
    Surface: facts.surface ?? channel,
    OriginatingChannel: channel,
    OriginatingTo: reply.originatingTo ?? reply.to,
    MessageSid: facts.messageId,
    MessageThreadId: reply.messageThreadId ?? conversation.threadId,
    Timestamp: facts.timestamp,
    ReplyToId: reply.replyToId,
    ReplyToBody: supplemental?.quote?.body,
    InboundHistory: message.inboundHistory,
    ThreadStarterBody: supplemental?.thread?.starterBody,
    ThreadHistoryBody: supplemental?.thread?.historyBody,
    GroupSystemPrompt: supplemental?.groupSystemPrompt,
    WasMentioned: access?.mentions?.wasMentioned,
    CommandAuthorized: access?.commands?.authorized,
    media: facts.media,
    ...facts.extra,
  });
}
