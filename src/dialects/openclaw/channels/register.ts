import type { Channel } from "../../../channels/channel.ts";
import { accountSection } from "../../../channels/settings.ts";
import { Problem } from "../../../core/errors.ts";
import { DEFAULT_INSTANCE } from "../../../core/scope.ts";
import { type Fields, isRecord, lazy, listOf } from "../../../core/values.ts";
import type { ChannelPlugin } from "../../../sdk/channels/contract.ts";
import type { PluginLink } from "../../link.ts";
import { readAccounts } from "./accounts.ts";
import { asDelivery } from "./custody.ts";

const outboundHalf = lazy(() => import("./outbound.ts"));

/** `registerChannel` and a setup entry give either the channel or `{ plugin }`. */
export function channelPluginIn(link: PluginLink, given: unknown): ChannelPlugin {
  const plugin = isRecord(given) && isRecord(given.plugin) ? given.plugin : given;
  if (isRecord(plugin) && typeof plugin.id === "string" && plugin.id.trim()) return plugin as unknown as ChannelPlugin;
  throw new Problem("PLUGIN_INVALID", `Plugin "${link.plugin.id}" registered a channel without an id`, {
    fix: 'Pass { plugin: { id: "my-channel", ... } }.',
  });
}

/** What the core sees of an OpenClaw channel. */
export function toChannel(link: PluginLink, plugin: ChannelPlugin, isActive: boolean): Channel {
  const { id, outbound, pairing, gateway, heartbeat, threading } = plugin;
  const declared = link.plugin.packageFields.channel;
  const meta: Fields = { ...(isRecord(declared) && declared.id === id ? declared : {}), ...plugin.meta };
  const onlyAccount = link.instance === DEFAULT_INSTANCE ? undefined : link.instance;
  return {
    id,
    label: String(meta.label ?? id),
    aliases: listOf(meta.aliases).map(String),
    onlyAccount,
    isActive,
    hostAdmits: !plugin.config,
    needsLocalFiles: !plugin.config,
    showsButtons: Boolean(plugin.capabilities?.buttons && outbound?.sendPayload),
    accounts: () => readAccounts(plugin, link.config(), onlyAccount),
    run:
      gateway?.startAccount &&
      (async (...args) => (await import("./run-account.ts")).runAccount(link, plugin, ...args)),
    resolveTarget: async (...args) => (await outboundHalf()).targetResolver(link, plugin)(...args),
    send: outbound && ((...args) => asDelivery(async () => (await outboundHalf()).send(link, plugin, ...args))),
    act: async (...args) => (await outboundHalf()).act(link, plugin, ...args),
    normalizeIds:
      pairing?.normalizeAllowEntry &&
      (async (ids) => ids.map((entry) => (entry === "*" ? entry : (pairing.normalizeAllowEntry?.(entry) ?? entry)))),
    split: outbound?.chunker ? async (text, limit) => outbound.chunker?.(text, limit) ?? [text] : undefined,
    async replyMode({ accountId, chatType, chatId, senderId, messageId, threadId }, text) {
      const inbound = {
        Body: text,
        ChatType: chatType,
        To: chatId,
        SenderId: senderId,
        MessageSid: messageId,
        MessageThreadId: threadId,
      };
      const mode =
        threading?.resolveReplyToMode?.({
          ...inbound,
          AccountId: accountId,
          cfg: link.config(),
          accountId,
          chatType,
        }) ?? accountSection(link.config(), id, accountId).replyToMode;
      return mode === "all" || mode === "first" ? mode : "off";
    },
    showTyping:
      heartbeat?.sendTyping &&
      (async ({ accountId, chatId, threadId }) =>
        void (await heartbeat.sendTyping?.({ cfg: link.config(), accountId, to: chatId, threadId }))),
    sendPairingCode:
      pairing?.notifyRequest &&
      (async ({ accountId, senderId = "" }, code) =>
        void (await pairing.notifyRequest?.({ cfg: link.config(), accountId, id: senderId, target: senderId, code }))),
    announceApproval:
      pairing?.notifyApproval &&
      (async (accountId, senderId) =>
        void (await pairing.notifyApproval?.({ cfg: link.config(), accountId, id: senderId }))),
    configure: async (...args) => (await import("./configure.ts")).configure(link, plugin, ...args),
  };
}
