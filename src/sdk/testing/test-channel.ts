import { type Channel, DEFAULT_ACCOUNT } from "../../channels/channel.ts";
import { requireLine } from "../../channels/find.ts";
import { receive } from "../../channels/receive.ts";
import type { Reply } from "../../core/messages.ts";
import { randomId } from "../../core/values.ts";
import type { Host } from "../../host/host.ts";

export const TEST_CHANNEL = "test";
export const OWNER = "owner";

export interface Sender {
  /** Each sender has a session. The default, `owner`, is an approver too. */
  from?: string;
  /** The id of a group to say it in. */
  group?: string;
}

export interface SentMessage extends Reply {
  to: string;
}

/** A chat platform that is a list in memory. */
export function testChannel(sent: SentMessage[]): Channel {
  return {
    ...{ id: TEST_CHANNEL, label: "Test", aliases: [], isActive: true, hostAdmits: true, showsButtons: true },
    accounts: async () => [{ id: DEFAULT_ACCOUNT, enabled: true, configured: true }],
    async send({ chatId }, part) {
      return { messageId: String(sent.push({ ...part, to: chatId })) };
    },
  };
}

/** Hands a message in, and resolves to the id of its chat once whatever it led to has been sent. */
export async function say(host: Host, text: string, { from = OWNER, group }: Sender): Promise<string> {
  const chat = group
    ? ({ chatId: group, chatType: "group" } as const)
    : ({ chatId: from, chatType: "direct" } as const);
  const place = { channel: TEST_CHANNEL, accountId: DEFAULT_ACCOUNT, ...chat };
  const conversation = { ...place, senderId: from, messageId: randomId() };
  const { answered } = await receive(host, await requireLine(host, TEST_CHANNEL), {
    conversation,
    text,
    isAuthorized: true,
  });
  await answered;
  return chat.chatId;
}
