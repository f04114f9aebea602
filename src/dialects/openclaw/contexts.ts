import { agentDirOf, requireAgent, workspaceDirOf } from "../../agent/agents.ts";
import type { Caller } from "../../core/caller.ts";
import type { Fields } from "../../core/values.ts";
import type { PluginLink } from "../link.ts";
import type { CallContext, OpenClawPluginToolContext, PluginHookContext } from "./api-types.ts";

// The three ways in which plugins are told who is calling.

export function callContext(link: PluginLink, caller: Partial<Caller>): CallContext {
  const agentId = caller.agentId ?? requireAgent(link.config()).id;
  const sessionKey = caller.sessionKey ?? `agent:${agentId}:main`;
  return {
    config: { ...link.config(), ...link.pluginConfig() } as CallContext["config"],
    pluginConfig: link.pluginConfig(),
    agentId,
    sessionKey,
    sessionId: caller.sessionId ?? sessionKey,
    logger: link.log,
    caller,
  };
}

export function factoryContext(link: PluginLink, caller: Caller): OpenClawPluginToolContext {
  const { agentId, sessionKey, conversation: from } = caller;
  const config = link.config();
  return {
    config,
    runtimeConfig: config,
    workspaceDir: caller.workspaceDir ?? workspaceDirOf(link.paths, config, agentId),
    agentDir: agentDirOf(link.paths, config, agentId),
    agentId,
    sessionKey,
    sessionId: caller.sessionId ?? sessionKey,
    messageChannel: from?.channel,
    agentAccountId: from?.accountId,
    deliveryContext: from && {
      channel: from.channel,
      to: from.chatId,
      accountId: from.accountId,
      threadId: from.threadId,
    },
    requesterSenderId: from?.senderId,
    senderIsOwner: caller.isOwner,
    sandboxed: false,
    caller,
  };
}

export function hookContext(link: PluginLink, caller: Partial<Caller>, event: Fields): PluginHookContext {
  const { agentId, sessionKey, sessionId, runId, conversation } = caller;
  const [modelProviderId, modelId] = caller.model?.split(/\/(.*)/) ?? [];
  return {
    ...{ agentId, sessionKey, sessionId, runId, modelProviderId, modelId },
    workspaceDir: caller.workspaceDir ?? workspaceDirOf(link.paths, link.config(), agentId),
    trigger: caller.trigger ?? "user",
    messageProvider: conversation?.channel,
    channelId: conversation?.channel,
    accountId: conversation?.accountId,
    conversationId: conversation?.chatId,
    senderId: conversation?.senderId,
    toolName: event.toolName as string | undefined,
    toolCallId: event.toolCallId as string | undefined,
  };
}
