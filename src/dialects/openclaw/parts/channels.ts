import { locateSession } from "../../../agent/agents.ts";
import { type Awaitable, type Fields, listOf, valueAt } from "../../../core/values.ts";
import type { ChannelPlugin } from "../../../sdk/channels/contract.ts";
import type { PluginLink } from "../../link.ts";
import type { AnyAgentTool } from "../api-types.ts";
import { bindingCalls, bindingListenersOf } from "../channels/bindings.ts";
import { channelPluginIn, toChannel } from "../channels/register.ts";
import { wantParsedBodies } from "../endpoints.ts";
import { demand } from "../misuse.ts";
import { addTool } from "../tools.ts";

type Handler = (context: Fields) => Awaitable<unknown>;

interface Registrars {
  registerChannel<Account>(registration: ChannelPlugin<Account> | { plugin: ChannelPlugin<Account> }): void;
  registerInteractiveHandler(registration: { channel: string; namespace: string; handler: Handler }): void;
  onConversationBindingResolved(handler: Handler): void;
}

export function registrars(link: PluginLink): Registrars {
  return {
    registerChannel(registration) {
      const plugin = channelPluginIn(link, registration);
      const { id, agentTools, agentPrompt } = plugin;
      link.add("channel", toChannel(link, plugin, true));
      if (!plugin.config) wantParsedBodies.add(link);
      const tools = typeof agentTools === "function" ? agentTools({ cfg: link.config() }) : agentTools;
      for (const tool of listOf(tools)) addTool(link, tool as AnyAgentTool);
      if (!agentPrompt?.messageToolHints) return;
      link.add("promptSection", {
        name: `channel ${id}`,
        text: ({ conversation }) =>
          conversation?.channel === id
            ? agentPrompt.messageToolHints?.({ cfg: link.config(), accountId: conversation.accountId }).join("\n")
            : undefined,
      });
    },

    registerInteractiveHandler(registration) {
      const { channel, namespace, handler } = registration ?? {};
      demand(channel && typeof handler === "function", "api.registerInteractiveHandler needs a channel and a handler");
      demand(
        /^[\w.-]+$/.test(namespace ?? ""),
        `The namespace "${namespace}" may hold only letters, digits, ".", "_" and "-"`,
      );
      link.add("buttonHandler", {
        channel,
        namespace,
        async handle(press) {
          const { interactiveContext } = await import("../channels/button-press.ts");
          return valueAt(await handler(interactiveContext(link, press)), ["handled"]) !== false;
        },
        handleAsGiven: async (
          context,
          caller = { origin: "plugin", isOwner: false, ...locateSession(link.config()) },
        ) => handler({ ...context, ...bindingCalls(link, caller) }),
      });
    },

    onConversationBindingResolved(handler) {
      demand(typeof handler === "function", "api.onConversationBindingResolved needs a function");
      bindingListenersOf(link).push(handler);
    },
  };
}
