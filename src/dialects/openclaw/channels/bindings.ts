import type { Binding } from "../../../channels/bindings.ts";
import type { Caller, Conversation } from "../../../core/caller.ts";
import type { ApprovalDecision } from "../../../core/hook-events.ts";
import { type Awaitable, type Fields, memoize } from "../../../core/values.ts";
import type { PluginLink } from "../../link.ts";

type Wish = Pick<Binding, "summary" | "detachHint">;

export interface BindingCalls {
  requestConversationBinding(wish?: Wish): Promise<Fields>;
  detachConversationBinding(): Promise<{ removed: boolean }>;
  getCurrentConversationBinding(): Promise<Fields | null>;
}

export const bindingListenersOf = memoize((_link: PluginLink): ((event: Fields) => Awaitable<unknown>)[] => []);

const placeOf = ({ channel, accountId, chatId, threadId }: Conversation): Fields => ({
  channel,
  accountId,
  conversationId: chatId,
  threadId,
});

/** The members by which a command or a button handler ties its conversation to its plugin. */
export function bindingCalls(link: PluginLink, caller: Caller): BindingCalls {
  const { conversation } = caller;
  const { name: pluginName, rootDir: pluginRoot } = link.plugin;
  const describe = (binding: Binding, at: Conversation): Fields => ({
    ...binding,
    ...placeOf(at),
    pluginName,
    pluginRoot,
  });
  return {
    async requestConversationBinding({ summary, detachHint } = {}) {
      if (!conversation) return { status: "error", message: "Only a chat can be bound to a plugin." };
      const onDecided = async (decision: ApprovalDecision, binding?: Binding): Promise<void> => {
        const request = {
          summary,
          detachHint,
          requestedBySenderId: conversation.senderId,
          conversation: placeOf(conversation),
        };
        const event = binding
          ? { status: "approved", decision, request, binding: describe(binding, conversation) }
          : { status: "denied", decision: "deny", request };
        for (const listener of bindingListenersOf(link)) await listener(event);
      };
      const result = await link.host.channels.requestBinding(
        { ...caller, conversation },
        { summary, detachHint },
        onDecided,
      );
      if (result.status === "bound") return { ...result, binding: describe(result.binding, conversation) };
      return result.status === "pending"
        ? { ...result, reply: { text: `${pluginName} takes this chat over once that is approved.` } }
        : result;
    },
    detachConversationBinding: async () => ({
      removed: Boolean(conversation && (await link.host.channels.detachBinding(conversation))),
    }),
    async getCurrentConversationBinding() {
      const binding = conversation && (await link.host.channels.currentBinding(conversation));
      return binding && conversation ? describe(binding, conversation) : null;
    },
  };
}
