import * as v from "valibot";
import { outcomeOf } from "../../channels/failures.ts";
import { accountSection } from "../../channels/settings.ts";
import type { Caller, Conversation } from "../../core/caller.ts";
import { detailsOf } from "../../core/errors.ts";
import { parseInput } from "../../core/input.ts";
import { randomId } from "../../core/values.ts";
import type { ChannelPlugin, Gateway, PluginContext } from "../../sdk/entry/object-plugins.ts";
import type { PluginLink } from "../link.ts";
import { demand } from "../openclaw/misuse.ts";

const id = v.pipe(v.union([v.string(), v.number()]), v.transform(String), v.nonEmpty());
const received = v.object({
  from: id,
  content: v.string(),
  id: v.optional(id),
  chatId: v.optional(id),
  chatType: v.optional(v.picklist(["direct", "group"]), "direct"),
});

/** Registers a channel object, each instance as one account, and returns its `gateway.receive`. */
export function objectChannel(
  link: PluginLink,
  plugin: ChannelPlugin,
  contextFor: (caller: Partial<Caller>) => PluginContext,
): Gateway["receive"] {
  const { name: channel } = plugin;
  const accountId = link.instance;
  demand(channel && typeof plugin.sendMessage === "function", "A channel needs a name and a sendMessage function");
  const send = (to: Conversation, text: string): unknown =>
    plugin.sendMessage(to.chatId, text, contextFor({ conversation: to }));

  link.add("channel", {
    id: channel,
    label: link.plugin.name,
    aliases: [],
    onlyAccount: accountId,
    isActive: true,
    hostAdmits: true,
    accounts: async () => [
      { id: accountId, configured: true, enabled: accountSection(link.config(), channel, accountId).enabled !== false },
    ],
    async send(to, { text = "", mediaUrls, filePath }) {
      if (filePath) return { failure: "rejected", error: `channel "${channel}" sends text only` };
      return outcomeOf(() => send(to, [text, ...(mediaUrls ?? [])].join("\n").trim()));
    },
    sendPairingCode: async (to, code) => void (await send(to, `Pairing code: ${code}`)),
  });

  return async (given) => {
    const {
      from,
      content,
      chatId = from,
      chatType,
      ...rest
    } = parseInput(received, given, "The argument of gateway.receive");
    const conversation = { channel, accountId, chatId, chatType, senderId: from, messageId: rest.id };
    const message = {
      id: rest.id ?? randomId(),
      channel,
      accountId,
      from,
      chatId,
      chatType,
      content,
      timestamp: Date.now(),
    };
    async function filter(): Promise<{ text?: string } | null> {
      try {
        const passed = await plugin.onMessage?.(message, contextFor({ conversation }));
        return passed === null ? null : { text: passed?.content };
      } catch (error) {
        link.log.error(`A message was dropped, because onMessage failed: ${detailsOf(error)}`);
        return null;
      }
    }
    await link.host.channels.receive({ conversation, text: content, complete: plugin.onMessage && filter }, true);
  };
}
