import type { CommandCall } from "../../agent/command.ts";
import type { Reply } from "../../core/messages.ts";
import { listOf } from "../../core/values.ts";
import type { PluginLink } from "../link.ts";
import type { OpenClawPluginCommandDefinition, PluginCommandContext, ReplyPayload } from "./api-types.ts";
import { bindingCalls } from "./channels/bindings.ts";
import { demand } from "./misuse.ts";

export function addCommand(link: PluginLink, command: OpenClawPluginCommandDefinition): void {
  demand(typeof command?.handler === "function", "api.registerCommand needs a name and a handler");
  const name = String(command.name).trim().replace(/^\//, "").toLowerCase();
  demand(/^\S+$/.test(name), `The command "${command.name}" needs a name of one word`);
  link.add("command", {
    name,
    description: command.description ?? "",
    acceptsArgs: command.acceptsArgs,
    access: command.requiredScopes?.length ? "owner" : command.requireAuth === false ? "anyone" : "authorized",
    run: async (call) => replyOf(await command.handler(commandContext(link, call))),
  });
}

function commandContext(link: PluginLink, { args, text, caller, isAuthorized }: CommandCall): PluginCommandContext {
  const { agentId, sessionKey, sessionId, conversation } = caller;
  const channel = conversation?.channel ?? "webchat";
  return {
    ...{ agentId, sessionKey, sessionId, caller, channel },
    ...bindingCalls(link, caller),
    channelId: channel,
    senderId: conversation?.senderId,
    isAuthorizedSender: isAuthorized,
    senderIsOwner: caller.isOwner,
    args: args || undefined,
    commandBody: text,
    config: link.config(),
    from: conversation?.senderId,
    to: conversation?.chatId,
    accountId: conversation?.accountId,
    messageThreadId: conversation?.threadId,
  };
}

function replyOf(payload: ReplyPayload | string | undefined): Reply {
  if (typeof payload === "string") return { text: payload };
  const { mediaUrl, ...reply } = payload ?? {};
  return mediaUrl ? { ...reply, mediaUrls: [...new Set([mediaUrl, ...listOf(reply.mediaUrls)])] } : reply;
}
