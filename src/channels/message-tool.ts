import type { Host } from "../host/host.ts";
import { type Tool, textResult } from "../tools/tool.ts";

const text = (description: string): object => ({ type: "string", description });
const texts = { type: "array", items: { type: "string" } };

const PARAMETERS = {
  type: "object",
  properties: {
    action: text("send (the default), reply, edit, delete, react or poll, as far as the channel can."),
    channel: text("Defaults to the channel of this conversation."),
    accountId: text("Which account of the channel, if it has several."),
    target: text("The person or chat. Defaults to this conversation."),
    threadId: text("A thread or topic in that chat."),
    message: text("The text, in Markdown."),
    media: text("A URL, or a file in the workspace."),
    asVoice: { type: "boolean", description: "Send audio as a voice note." },
    buttons: {
      type: "array",
      description: "Rows of buttons. A press comes back as a message that holds the button's data.",
      items: {
        type: "array",
        items: {
          type: "object",
          properties: { text: { type: "string" }, data: { type: "string" } },
          required: ["text"],
        },
      },
    },
    messageId: text("The message to reply to, edit, delete or react to."),
    emoji: text("For react."),
    remove: { type: "boolean", description: "For react: take the reaction back." },
    pollQuestion: text("For poll."),
    pollOption: { ...texts, description: "For poll: the choices." },
    pollMulti: { type: "boolean", description: "For poll: allow several choices." },
  },
};

export function messageTool(host: Host): Tool {
  return {
    name: "message",
    description:
      "Acts in a chat app: sends a message, file, buttons or a poll, or edits, deletes or reacts to a message. " +
      "Your ordinary answer reaches this conversation without it.",
    parameters: PARAMETERS,
    groups: ["messaging"],
    isAvailable: () => host.registry.list("channel").some(({ item }) => item.isActive),
    async run(params, { caller }) {
      const result = await (await import("./message-action.ts")).runMessageAction(host, params, caller);
      const isError = ["failed", "uncertain", "cancelled"].includes(result.status);
      return { ...textResult(JSON.stringify(result), result), isError };
    },
  };
}
