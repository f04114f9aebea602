import { listAccountIds } from "openclaw/plugin-sdk/channel-accounts";
import type { ChannelOutboundContext, ChannelPlugin } from "openclaw/plugin-sdk/channel-contract";
import { defineChannelPluginEntry } from "openclaw/plugin-sdk/channel-core";
import { resolveAccount, type TelegramAccount } from "./account.ts";

const sender = (): Promise<typeof import("./send.ts")> => import("./send.ts");
const send = async (context: ChannelOutboundContext): Promise<unknown> => (await sender()).sendPayload(context);
const bareId = (id: string): string => id.trim().replace(/^(telegram|tg):/i, "");

const plugin: ChannelPlugin<TelegramAccount> = {
  id: "telegram",
  meta: { label: "Telegram", aliases: ["tg"] },
  capabilities: { chatTypes: ["direct", "group"], buttons: true },
  config: {
    listAccountIds: (cfg) => listAccountIds(cfg, "telegram", "botToken", "tokenFile"),
    resolveAccount,
    isConfigured: ({ botToken }) => Boolean(botToken),
  },
  setupWizard: { credentials: [{ inputKey: "botToken", inputPrompt: "The bot's token, from @BotFather" }] },
  pairing: { idLabel: "Telegram user id", normalizeAllowEntry: bareId },
  messaging: { normalizeTarget: bareId, inferTargetChatType: ({ to }) => (/^[-@]/.test(to) ? "group" : "direct") },
  outbound: {
    textChunkLimit: 4000,
    sendText: send,
    sendMedia: send,
    sendPayload: send,
    sendPoll: async (context) => (await sender()).sendPoll(context),
  },
  actions: {
    describeMessageTool({ cfg, accountId }) {
      const { editMessage, deleteMessage, reactions } = resolveAccount(cfg, accountId).actions;
      const isAllowed = { edit: editMessage, delete: deleteMessage, react: reactions };
      return { actions: Object.entries(isAllowed).flatMap(([action, isOn]) => (isOn ? action : [])) };
    },
    handleAction: async (call) => (await sender()).handleAction(call),
  },
  heartbeat: { sendTyping: async (place) => (await sender()).sendTyping(place) },
  gateway: { startAccount: async (context) => (await import("./connect.ts")).connect(context) },
};

export default defineChannelPluginEntry({ id: "telegram", name: "Telegram", plugin });
