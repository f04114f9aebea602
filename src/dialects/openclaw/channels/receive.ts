import * as v from "valibot";
import { DEFAULT_ACCOUNT } from "../../../channels/channel.ts";
import type { Arrival } from "../../../channels/receive.ts";
import { messageOf } from "../../../core/errors.ts";
import { parseInput } from "../../../core/input.ts";
import type { ReceivedMessage, ReceiveStatus } from "../../../sdk/channels/contract.ts";
import type { PluginLink } from "../../link.ts";

const id = v.pipe(v.union([v.string(), v.number()]), v.transform(String), v.nonEmpty());
const received = v.object({
  channel: v.string(),
  accountId: v.optional(v.string(), DEFAULT_ACCOUNT),
  senderId: id,
  text: v.string(),
  chatId: v.optional(id),
  chatType: v.optional(v.picklist(["direct", "group"]), "direct"),
  messageId: v.optional(id),
  loginId: v.optional(id),
  threadId: v.optional(id),
  senderName: v.optional(v.string()),
});

/** The one call that a new channel needs for its inbound half. */
export async function receive(
  link: PluginLink,
  message: ReceivedMessage & { channel?: string; accountId?: string },
): Promise<ReceiveStatus> {
  const {
    channel = link.plugin.channels[0] ?? link.plugin.id,
    senderAliases,
    wasMentioned,
    quote,
    press,
    loadFiles,
  } = message;
  const { text, chatId, ...from } = parseInput(
    received,
    { ...message, channel },
    `The message that plugin "${link.plugin.id}" handed in`,
  );
  const complete: Arrival["complete"] =
    loadFiles &&
    (async (maxBytes) => {
      try {
        return { files: await loadFiles(maxBytes) };
      } catch (error) {
        link.log.warn(`An attachment could not be fetched: ${messageOf(error)}`);
        return { text: `${text}\n[An attachment could not be fetched, or was too large.]`.trim() };
      }
    });
  const conversation = { ...from, chatId: chatId ?? from.senderId };
  return link.host.channels.receive({ conversation, text, senderAliases, wasMentioned, quote, press, complete });
}
