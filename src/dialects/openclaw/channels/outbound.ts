import path from "node:path";
import type { Channel, Part, SendOutcome } from "../../../channels/channel.ts";
import { outcomeOf } from "../../../channels/failures.ts";
import type { Conversation } from "../../../core/caller.ts";
import { messageOf, Problem } from "../../../core/errors.ts";
import { type Fields, isRecord, listOf } from "../../../core/values.ts";
import type { ChannelPlugin } from "../../../sdk/channels/contract.ts";
import type { PluginLink } from "../../link.ts";
import { readAccounts } from "./accounts.ts";

export async function send(
  link: PluginLink,
  plugin: ChannelPlugin,
  to: Conversation,
  part: Part,
): Promise<SendOutcome> {
  const { outbound = {} } = plugin;
  const { text = "", mediaUrls: [mediaUrl] = [], filePath, replyToId, audioAsVoice, buttons, channelData } = part;
  const { accountId, chatId, threadId } = to;
  // The host has checked the file, so the plugin's own check should let it pass.
  const mediaLocalRoots = filePath ? [path.dirname(filePath)] : undefined;
  const context = {
    cfg: link.config(),
    accountId,
    to: chatId,
    threadId,
    text,
    mediaUrl,
    filePath,
    mediaLocalRoots,
    replyToId,
    audioAsVoice,
  };
  const plain = mediaUrl ? outbound.sendMedia : outbound.sendText;
  if (outbound.sendPayload && (buttons || channelData || !plain)) {
    return outcomeOf(() => outbound.sendPayload?.({ ...context, payload: { ...part, mediaUrl } }));
  }
  if (plain) return outcomeOf(() => plain.call(outbound, context));
  return {
    failure: "rejected",
    error: `channel "${plugin.id}" has no outbound.${mediaUrl ? "sendMedia" : "sendText"}`,
  };
}

export async function act(
  link: PluginLink,
  plugin: ChannelPlugin,
  to: Conversation,
  action: string,
  params: Fields,
): Promise<unknown> {
  const scope = { cfg: link.config(), accountId: to.accountId };
  const place = { to: to.chatId, threadId: to.threadId };
  if (action === "poll" && plugin.outbound?.sendPoll) {
    const options = listOf(params.pollOption).map(String);
    if (!params.pollQuestion || options.length < 2) {
      throw new Problem("BAD_INPUT", 'A poll needs "pollQuestion" and at least two of "pollOption".');
    }
    const poll = {
      question: String(params.pollQuestion),
      options,
      maxSelections: params.pollMulti ? options.length : 1,
    };
    return plugin.outbound.sendPoll({ ...scope, ...place, poll });
  }
  const given = { ...params, ...place, target: to.chatId, chatId: to.chatId };
  const result = await plugin.actions?.handleAction?.({ ...scope, channel: plugin.id, action, params: given });
  if (isRecord(result) && result.isError) {
    throw new Problem(
      "UPSTREAM_FAILED",
      `Channel "${plugin.id}" could not ${action}: ${JSON.stringify(result.details ?? result.content)}`,
    );
  }
  return isRecord(result) ? (result.details ?? result) : result;
}

/** Functions on the channel itself take the target alone. Those under `messaging` and `outbound` take an object. */
export function targetResolver(link: PluginLink, plugin: ChannelPlugin): NonNullable<Channel["resolveTarget"]> {
  const { messaging = {}, outbound = {} } = plugin;
  return async (accountId, target) => {
    const scope = { cfg: link.config(), accountId };
    const unknown = (why?: string): Problem =>
      new Problem("NOT_FOUND", `Channel "${plugin.id}" does not know the target "${target}"${why ? `: ${why}` : ""}`, {
        fix: messaging.targetResolver?.hint ? `Write it as ${messaging.targetResolver.hint}.` : undefined,
      });

    let to: string | null | undefined = messaging.normalizeTarget?.(target) ?? target;
    let kind: string | undefined;
    if (plugin.resolveTarget && !(await plugin.looksLikeId?.(target)))
      to = await plugin.resolveTarget(target, "explicit");
    else if (messaging.targetResolver?.resolveTarget) {
      // It is asked of ids too, since the normal form is for comparing and may have lost their letter case.
      const found = await messaging.targetResolver.resolveTarget({ ...scope, input: target, normalized: to });
      if (found) ({ to, kind } = found);
      else if (!messaging.targetResolver.looksLikeId?.(target, to)) throw unknown();
    }
    if (!to) throw unknown();
    if (outbound.resolveTarget) {
      const allowFrom = (await readAccounts(plugin, scope.cfg)).find(({ id }) => id === accountId)?.allowFrom ?? [];
      const result = await outbound.resolveTarget({ ...scope, to, allowFrom, mode: "explicit" });
      if (!result.ok) throw unknown(messageOf(result.error));
      to = result.to;
    }
    kind ??= (await plugin.inferTargetChatType?.(target)) ?? messaging.inferTargetChatType?.({ to });
    return { chatId: to, chatType: kind === "group" || kind === "channel" ? "group" : "direct" };
  };
}
