import { agentIdOfSessionKey, locateSession } from "../../agent/agents.ts";
import { DEFAULT_ACCOUNT, withoutChannel } from "../../channels/channel.ts";
import { historyLine } from "../../channels/frame.ts";
import type { Attachment } from "../../channels/inbox.ts";
import type { Arrival } from "../../channels/receive.ts";
import { Problem } from "../../core/errors.ts";
import { listOf } from "../../core/values.ts";
import type { PluginLink } from "../../dialects/link.ts";
import { hasControlCommand } from "./command-gate.ts";
import type { MsgContext } from "./contract.ts";
import { finalizeInboundContext } from "./inbound-context.ts";

const idText = (id: string | number | null | undefined): string | undefined => String(id ?? "") || undefined;

/** The message that a plugin describes in OpenClaw's flat context, as the core takes it. */
export function arrivalOf(link: PluginLink, given: MsgContext): Arrival {
  const ctx = finalizeInboundContext({ ...given });
  const channel = (
    ctx.OriginatingChannel ??
    ctx.Provider ??
    ctx.Surface ??
    link.plugin.channels[0] ??
    link.plugin.id
  ).toLowerCase();
  const chatId = idText(ctx.OriginatingTo ?? ctx.To ?? ctx.From);
  if (!chatId) {
    throw new Problem(
      "BAD_INPUT",
      `Plugin "${link.plugin.id}" dispatched a message that says nothing of where it came from`,
      {
        fix: 'Set "OriginatingTo" or "To" in its context.',
      },
    );
  }
  const { SessionKey: sessionKey, BodyForCommands: command } = ctx;
  const agentId = sessionKey && agentIdOfSessionKey(sessionKey);
  return {
    conversation: {
      channel,
      chatId,
      accountId: ctx.AccountId ?? DEFAULT_ACCOUNT,
      chatType: ["direct", "dm"].includes(ctx.ChatType?.toLowerCase() ?? "direct") ? "direct" : "group",
      senderId: idText(ctx.SenderId) ?? (ctx.From && withoutChannel(channel, ctx.From)),
      senderName: ctx.SenderName,
      messageId: idText(ctx.MessageSid),
      threadId: idText(ctx.MessageThreadId),
    },
    // Some plugins make agents of their own by naming them in the key, and those get the default agent's settings.
    route: sessionKey ? (agentId ? { agentId, sessionKey } : locateSession(link.config(), sessionKey)) : undefined,
    text: (hasControlCommand(command) ? command?.trim() : ctx.BodyForAgent) ?? "",
    isAuthorized: ctx.CommandAuthorized,
    wasMentioned: ctx.WasMentioned,
    quote: ctx.ReplyToBody,
    background: backgroundOf(ctx),
    instructions: ctx.GroupSystemPrompt?.trim() || undefined,
    attachments: attachmentsOf(ctx),
  };
}

export function attachmentsOf(ctx: MsgContext): Attachment[] {
  const types = listOf(ctx.MediaTypes ?? ctx.MediaType);
  const sources = listOf(ctx.MediaPaths ?? ctx.MediaPath ?? ctx.MediaUrls ?? ctx.MediaUrl);
  const facts = ctx.media?.length
    ? ctx.media
    : sources.map((path, index) => ({ path, url: undefined, contentType: types[index] }));
  return facts.flatMap(({ url, path = url, contentType }) => (path ? [{ path, contentType }] : []));
}

function backgroundOf(ctx: MsgContext): string | undefined {
  const history = listOf(ctx.InboundHistory).map(({ sender, body }) => historyLine(String(sender), String(body)));
  const thread = ctx.ThreadHistoryBody ?? ctx.ThreadStarterBody;
  return [...listOf(ctx.UntrustedContext), thread, ...history].filter(Boolean).join("\n") || undefined;
}
