import { DEFAULT_ACCOUNT } from "../../channels/channel.ts";
import type { Conversation } from "../../core/caller.ts";
import { Problem } from "../../core/errors.ts";
import { type Fields, memoize } from "../../core/values.ts";
import { currentLink, findLink, type PluginLink } from "../../dialects/link.ts";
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
    runMessageSent: (event, place) => reportSend(link, "messageSent", event, place),
  };
}

interface NamedEvent {
  type: string;
  action: string;
  context: Sent & Place & { success: boolean; error?: string };
}

export const createInternalHookEvent = (
  type: string,
  action: string,
  sessionKey: string,
  context: Fields = {},
): Fields => ({
  ...{ type, action, sessionKey, context },
  timestamp: new Date(),
  messages: [],
});

/** Tells the observers of `message:sent` of what a channel has sent by itself. The gateway fires all other events. */
export async function triggerInternalHook({ type, action, context }: NamedEvent): Promise<void> {
  if (type !== "message" || action !== "sent")
    throw new Problem("UNSUPPORTED", `A plugin cannot fire "${type}:${action}".`);
  await reportSend(currentLink(), "message:sent", context, context);
}

async function reportSend(
  link: PluginLink,
  name: "messageSent" | "message:sent",
  event: Sent & { success: boolean; error?: string },
  place: Place,
): Promise<void> {
  const { to, content, success, error } = event;
  if (!isInDelivery())
    await link.host.channels.reportOwnSend(chatOf(event, place), name, { to, content, success, error });
}
