import { Problem } from "../../../core/errors.ts";
import type { Fields } from "../../../core/values.ts";
import type { OutboundAdapter } from "../../../sdk/channels/sending.ts";
import type { PluginLink } from "../../link.ts";

export interface SendOptions {
  accountId?: string;
  mediaUrl?: string;
  messageThreadId?: string | number;
  threadTs?: string;
  buttons?: { text: string; callback_data: string }[][];
}

/** The members of `api.runtime.channel` that send on any channel. OpenClaw 2026.3 had one for each of its own. */
export function sendersOf(link: PluginLink) {
  const loadAdapter = async (channel: string): Promise<OutboundAdapter | undefined> =>
    (await import("../../../sdk/channels/sending.ts")).loadOutboundAdapter(link, channel);

  const senderOn =
    (channel: string) =>
    async (to: string, text: string, options: SendOptions = {}): Promise<Fields> => {
      const { accountId, mediaUrl, buttons, threadTs, messageThreadId: threadId = threadTs } = options;
      const adapter = await loadAdapter(channel);
      if (!adapter) {
        throw new Problem("NOT_FOUND", `Plugin "${link.plugin.id}" sent on channel "${channel}", which is not loaded`, {
          fix: 'Set it up with "pulseclaw channels add".',
        });
      }
      const channelData = buttons && { [channel]: { buttons } };
      return adapter.sendPayload({ to, accountId, threadId, payload: { text, mediaUrl, channelData } });
    };
  return {
    outbound: { loadAdapter },
    telegram: { sendMessageTelegram: senderOn("telegram") },
    slack: { sendMessageSlack: senderOn("slack") },
    discord: { sendMessageDiscord: senderOn("discord") },
    signal: { sendMessageSignal: senderOn("signal") },
    imessage: { sendMessageIMessage: senderOn("imessage") },
    whatsapp: { sendMessageWhatsApp: senderOn("whatsapp") },
  };
}
