import { listAccountIds } from "openclaw/plugin-sdk/channel-accounts";
import type { ChannelPlugin } from "openclaw/plugin-sdk/channel-contract";
import { defineChannelPluginEntry } from "openclaw/plugin-sdk/channel-core";
import { type IrcAccount, resolveAccount } from "./account.ts";

const connection = (): Promise<typeof import("./connection.ts")> => import("./connection.ts");
const bareName = (name: string): string => name.trim().toLowerCase().replace(/^irc:/, "");

const plugin: ChannelPlugin<IrcAccount> = {
  id: "irc",
  meta: { label: "IRC" },
  capabilities: { chatTypes: ["direct", "group"] },
  config: {
    listAccountIds: (cfg) => listAccountIds(cfg, "irc", "nick"),
    resolveAccount,
    isConfigured: ({ host, nick }) => Boolean(host && nick),
  },
  setupWizard: {
    textInputs: [
      { inputKey: "host", message: "The server, such as irc.libera.chat" },
      { inputKey: "nick", message: "The assistant's nick" },
    ],
  },
  pairing: { idLabel: "nick!user@host", normalizeAllowEntry: bareName },
  messaging: { normalizeTarget: bareName, inferTargetChatType: ({ to }) => (/^[#&]/.test(to) ? "group" : "direct") },
  outbound: { textChunkLimit: 350, sendText: async (context) => (await connection()).sendText(context) },
  gateway: { startAccount: async (context) => (await connection()).connect(context) },
};

export default defineChannelPluginEntry({ id: "irc", name: "IRC", plugin });
