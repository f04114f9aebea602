import { GrammyError, InputFile } from "grammy";
import type { InlineKeyboardMarkup, Message, ReactionTypeEmoji } from "grammy/types";
import type { AccountScope, ChannelOutboundContext, Poll, ReplyPayload } from "openclaw/plugin-sdk/channel-contract";
import { apiOf, resolveAccount } from "./account.ts";
import { toTelegramHtml } from "./html.ts";

const LONGEST_BUTTON_DATA_BYTES = 64;

type Place = AccountScope & { to: string; threadId?: string };
type Buttons = ReplyPayload["buttons"];

const numberOf = (id: unknown): number | undefined => Number(id) || undefined;

const fitsButton = ({ data }: { data: string }): boolean => Buffer.byteLength(data) <= LONGEST_BUTTON_DATA_BYTES;

function keyboardOf(buttons: Buttons): InlineKeyboardMarkup | undefined {
  const rows = buttons?.map((row) => row.filter(fitsButton).map(({ text, data }) => ({ text, callback_data: data })));
  return rows && { inline_keyboard: rows };
}

/** Sends formatted text, or the plain text if Telegram finds fault with the markup or nothing is left of it. */
async function formatted<Result>(
  markdown: string,
  send: (text: string, parseMode?: "HTML") => Promise<Result>,
): Promise<Result> {
  const html = toTelegramHtml(markdown);
  if (!html) return send(markdown);
  return send(html, "HTML").catch((error: unknown) => {
    const isMarkupFault =
      error instanceof GrammyError && /parse entities|too long|non-empty|text is empty/i.test(error.description);
    if (!isMarkupFault) throw error;
    return send(markdown);
  });
}

export async function sendPayload(
  context: ChannelOutboundContext & { payload?: ReplyPayload },
): Promise<{ messageId: number }> {
  const { to, mediaUrl, filePath, payload } = context;
  const api = await apiOf(context);
  const tooLong = (payload?.buttons ?? []).flat().filter((button) => !fitsButton(button));
  const text = [context.text, ...tooLong.map((button) => `${button.text}: ${button.data}`)].join("\n");
  const repliedTo = numberOf(context.replyToId);
  const shared = {
    message_thread_id: numberOf(context.threadId),
    reply_parameters: repliedTo ? { message_id: repliedTo, allow_sending_without_reply: true } : undefined,
    reply_markup: keyboardOf(payload?.buttons),
  };
  const { linkPreview } = resolveAccount(context.cfg, context.accountId);
  const sent = await formatted<Message>(text, (body, parse_mode) => {
    if (!mediaUrl) {
      return api.sendMessage(to, body, { ...shared, parse_mode, link_preview_options: { is_disabled: !linkPreview } });
    }
    const method = mediaMethodOf(filePath ?? new URL(mediaUrl).pathname, context.audioAsVoice);
    return api[method](to, filePath ? new InputFile(filePath) : mediaUrl, { ...shared, caption: body, parse_mode });
  });
  return { messageId: sent.message_id };
}

function mediaMethodOf(
  name: string,
  asVoice?: boolean,
): "sendPhoto" | "sendVideo" | "sendVoice" | "sendAudio" | "sendDocument" {
  if (/\.(jpe?g|png|webp)$/i.test(name)) return "sendPhoto";
  if (/\.mp4$/i.test(name)) return "sendVideo";
  if (asVoice && /\.(og[ga]|opus|mp3|m4a)$/i.test(name)) return "sendVoice";
  return /\.(mp3|m4a)$/i.test(name) ? "sendAudio" : "sendDocument";
}

export async function sendPoll(context: Place & { poll: Poll }): Promise<{ messageId: number }> {
  const { question, options, maxSelections } = context.poll;
  const settings = { message_thread_id: numberOf(context.threadId), allows_multiple_answers: maxSelections > 1 };
  const sent = await (await apiOf(context)).sendPoll(
    context.to,
    question,
    options.map((text) => ({ text })),
    settings,
  );
  return { messageId: sent.message_id };
}

export async function sendTyping(place: Place): Promise<void> {
  await (await apiOf(place)).sendChatAction(place.to, "typing", { message_thread_id: numberOf(place.threadId) });
}

export async function handleAction(
  call: AccountScope & { action: string; params: Record<string, unknown> },
): Promise<{ ok: true }> {
  const { action, params } = call;
  const [api, chat, messageId] = [await apiOf(call), String(params.to), numberOf(params.messageId)];
  if (!messageId) throw new Error(`To ${action} on Telegram, give the message's number as "messageId".`);
  const reply_markup = keyboardOf(params.buttons as Buttons);
  if (action === "delete") await api.deleteMessage(chat, messageId);
  else if (action === "react") {
    const emoji = params.emoji as ReactionTypeEmoji["emoji"] | undefined;
    await api.setMessageReaction(chat, messageId, emoji && !params.remove ? [{ type: "emoji", emoji }] : []);
  } else if (typeof params.message === "string") {
    await formatted(params.message, (text, parse_mode) =>
      api.editMessageText(chat, messageId, text, { parse_mode, reply_markup }),
    );
  } else await api.editMessageReplyMarkup(chat, messageId, { reply_markup });
  return { ok: true };
}
