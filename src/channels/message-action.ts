import * as v from "valibot";
import type { Caller, Conversation } from "../core/caller.ts";
import { Problem } from "../core/errors.ts";
import { parseInput } from "../core/input.ts";
import { type Fields, listOf } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { requireOwnFile } from "../media/chat-files.ts";
import { act } from "./act.ts";
import { isKnownSender } from "./admit.ts";
import { withoutChannel } from "./channel.ts";
import { callChannel, entriesNamed, isUsable, type Line, linesOf, requireLine } from "./find.ts";
import type { Delivery } from "./outbox.ts";
import { sendMessage } from "./send.ts";
import { allowedTargets } from "./settings.ts";

/** Models fill the fields that they do not need with empty text. */
const text = v.optional(
  v.pipe(
    v.union([v.string(), v.number()]),
    v.transform((value) => String(value) || undefined),
  ),
);
const button = v.pipe(
  v.object({ text: v.string(), data: text, callback_data: text }),
  v.transform(({ text, data, callback_data }) => ({ text, data: data ?? callback_data ?? text })),
);
const request = v.object({
  action: v.optional(v.string(), "send"),
  channel: text,
  accountId: text,
  target: text,
  to: text,
  threadId: text,
  message: text,
  text,
  media: v.optional(v.union([v.string(), v.array(v.string())])),
  buttons: v.optional(v.array(v.array(button))),
  replyTo: text,
  messageId: text,
  emoji: text,
  remove: v.optional(v.boolean()),
  asVoice: v.optional(v.boolean()),
  pollQuestion: text,
  pollOption: v.optional(v.array(v.string())),
  pollMulti: v.optional(v.boolean()),
});
type Request = v.InferOutput<typeof request>;

export type ActionResult = { channel: string; to: string } & (
  | Pick<Delivery, "status" | "messageId" | "error">
  | { status: "done"; result: unknown }
);

/** The one way in which the `message` tool, the command line and the dashboard write to a chat. */
export async function runMessageAction(host: Host, input: Fields, caller: Caller): Promise<ActionResult> {
  const params = parseInput(request, input, "The message");
  const line = await requireLine(
    host,
    params.channel ?? (await impliedChannel(host, caller)),
    params.accountId ?? ownAccount(host, params, caller),
  );
  const to = await destinationOf(host, line, params, caller);
  const where = { channel: to.channel, to: to.chatId };
  const { action, buttons } = params;
  // A press speaks with the presser's authority, and the label need not say what it does.
  if (caller.origin !== "operator" && buttons?.flat().some(({ data }) => data.trimStart().startsWith("/"))) {
    throw new Problem("REFUSED", "A button may not run a command", {
      fix: 'Give it data that does not start with "/".',
    });
  }
  const message = params.message ?? params.text;
  // In the caller's own chat, "the message" is the one being answered.
  const messageId =
    params.replyTo ?? params.messageId ?? (action === "reply" || action === "react" ? to.messageId : undefined);

  if (action !== "send" && action !== "reply") {
    const { emoji, remove, pollQuestion, pollOption, pollMulti } = params;
    const fields = { message, messageId, buttons, emoji, remove, pollQuestion, pollOption, pollMulti };
    return { ...where, status: "done", result: await act(host, line, to, action, fields, caller) };
  }
  const mediaUrls = listOf(params.media).filter(Boolean);
  if (!message?.trim() && mediaUrls.length === 0)
    throw new Problem("BAD_INPUT", 'There is nothing to send: give "message" or "media".');
  for (const source of mediaUrls)
    await requireOwnFile(host, caller, source, caller.origin === "plugin" ? "plugin" : "model");
  if (action === "reply" && !messageId) throw new Problem("BAD_INPUT", 'A reply needs "messageId".');
  const reply = { text: message, mediaUrls, buttons, replyToId: messageId, audioAsVoice: params.asVoice };
  return {
    ...where,
    ...(await sendMessage(host, { conversation: to, reply, origin: caller.origin, context: caller, isAwaited: true })),
  };
}

async function impliedChannel(host: Host, { conversation }: Caller): Promise<string> {
  if (conversation && entriesNamed(host, conversation.channel).length > 0) return conversation.channel;
  const ids = [...new Set((await linesOf(host)).filter(isUsable).map(({ channel }) => channel.id))];
  if (ids[0] && ids.length === 1) return ids[0];
  const fix = ids.length > 0 ? `Name one of: ${ids.join(", ")}.` : 'Set one up with "pulseclaw channels add".';
  throw new Problem("BAD_INPUT", "No channel was named", { fix });
}

function ownAccount(host: Host, { channel }: Request, { conversation }: Caller): string | undefined {
  const isOwnChannel =
    conversation && entriesNamed(host, channel ?? conversation.channel)[0]?.item.id === conversation.channel;
  return isOwnChannel ? conversation.accountId : undefined;
}

async function destinationOf(host: Host, line: Line, params: Request, caller: Caller): Promise<Conversation> {
  const { channel, account } = line;
  const own =
    caller.conversation?.channel === channel.id && caller.conversation.accountId === account.id
      ? caller.conversation
      : undefined;
  const target = (params.target ?? params.to)?.trim();
  const isOwn = (id: string): boolean =>
    own !== undefined && withoutChannel(channel.id, id) === withoutChannel(channel.id, own.chatId);
  if (own && (!target || isOwn(target))) return { ...own, threadId: params.threadId ?? own.threadId };
  if (!target) throw new Problem("BAD_INPUT", `A message on "${channel.id}" needs a "target".`);

  const resolved = await callChannel(line, "resolveTarget", () => channel.resolveTarget?.(account.id, target));
  const { chatId, chatType } = resolved ?? { chatId: target, chatType: "direct" as const };
  const id = withoutChannel(channel.id, chatId);
  const isListed = allowedTargets(host.config.current).some((entry) =>
    ["*", `${channel.id}:*`, `${channel.id}:${id}`].includes(entry),
  );
  if (caller.origin !== "operator" && !isListed && !isOwn(chatId) && !(await isKnownSender(host, line, id))) {
    throw new Problem("REFUSED", `"${target}" is neither this conversation nor an admitted sender on "${channel.id}"`, {
      fix: `The operator can add "${channel.id}:${id}" to tools.message.allowTargets.`,
    });
  }
  return { channel: channel.id, accountId: account.id, chatId, chatType, threadId: params.threadId };
}
