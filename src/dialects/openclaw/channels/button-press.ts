import type { ButtonPress } from "../../../channels/channel.ts";
import type { Reply } from "../../../core/messages.ts";
import type { Fields } from "../../../core/values.ts";
import type { PluginLink } from "../../link.ts";
import { bindingCalls } from "./bindings.ts";

interface Content {
  text?: string;
  buttons?: { text: string; callback_data: string }[][];
}

export const buttonsOf = ({ buttons }: Content): Reply["buttons"] =>
  buttons?.map((row) => row.map(({ text, callback_data }) => ({ text, data: callback_data })));

/** What a handler of `registerInteractiveHandler` is given. */
export function interactiveContext(link: PluginLink, press: ButtonPress): Fields {
  const { caller, data, messageId, messageText } = press;
  const { channel, accountId, chatId, chatType, senderId, threadId } = caller.conversation;
  const [namespace, ...payload] = data.split(":");
  const reply = (content: Content): Promise<void> => press.reply({ text: content.text, buttons: buttonsOf(content) });
  // A choice that was typed points at no message, so what would have replaced one is sent anew.
  async function edit(content: Content): Promise<void> {
    if (messageId) await press.act("edit", { messageId, message: content.text, buttons: buttonsOf(content) ?? [] });
    else if (content.text || content.buttons?.length) await reply(content);
  }
  return {
    channel,
    accountId,
    senderId,
    threadId,
    conversationId: chatId,
    callbackId: caller.conversation.messageId,
    isGroup: chatType === "group",
    isForum: threadId !== undefined,
    auth: { isAuthorizedSender: press.isAuthorized },
    callback: {
      data,
      namespace,
      payload: payload.join(":"),
      chatId,
      messageText,
      messageId: Number(messageId) || messageId,
    },
    respond: {
      reply,
      editMessage: edit,
      editButtons: ({ buttons }: Content) => edit({ buttons }),
      clearButtons: () => edit({}),
      deleteMessage: async () => messageId && press.act("delete", { messageId }),
    },
    ...bindingCalls(link, caller),
  };
}
