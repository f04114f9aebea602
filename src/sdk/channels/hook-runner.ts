import { DEFAULT_ACCOUNT } from "../../channels/channel.ts";
import type { Conversation } from "../../core/caller.ts";
import { memoize } from "../../core/values.ts";
import { findLink, type PluginLink } from "../../dialects/link.ts";
import { isInDelivery } from "../../dialects/openclaw/channels/custody.ts";

interface Sent {
  to: string;
  content: string;
}

interface Place {
  channelId: string;
  accountId?: string;
}

export interface HookRunner {
  hasHooks(name: string): boolean;
  runMessageSending(event: Sent, place: Place): Promise<{ cancel?: boolean; content?: string } | undefined>;
  runMessageSent(event: Sent & { success: boolean; error?: string }, place: Place): Promise<void>;
}

/** Plugins ask which hooks there are without waiting, and the gateway that has them may be another process. */
const knownTo = memoize((_link: PluginLink): { inUse: Record<string, boolean> } => ({ inUse: {} }));

export async function learnSendingHooks(link: PluginLink): Promise<void> {
  const { before, after } = await link.host.channels.sendingHooksInUse();
  knownTo(link).inUse = { message_sending: before, reply_payload_sending: before, message_sent: after };
}

const chatOf = ({ to }: Sent, { channelId, accountId }: Place): Conversation => ({
  channel: channelId,
  accountId: accountId ?? DEFAULT_ACCOUNT,
  chatId: to,
  chatType: "direct",
});

/**
 * Runs the sending hooks on what a channel sends by itself, such as a notice. While it sends a reply of the gateway's
 * there are none left to run, so no hook sees a message twice.
 */
export function getGlobalHookRunner(): HookRunner | null {
  const link = findLink();
  if (!link || isInDelivery()) return null;
  learnSendingHooks(link).catch(link.log.debug);
  return {
    hasHooks: (name) => knownTo(link).inUse[name] === true,
    async runMessageSending(event, place) {
      if (isInDelivery()) return undefined;
      const content = await link.host.channels.screenOwnSend(chatOf(event, place), event.content);
      return content === undefined ? { cancel: true } : { content };
    },
    async runMessageSent(event, place) {
      const error = event.success ? undefined : (event.error ?? "it was not sent");
      if (!isInDelivery()) await link.host.channels.reportOwnSend(chatOf(event, place), event.content, error);
    },
  };
}
