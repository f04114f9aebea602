import { GrammyError, InputFile } from "grammy";
import type { InlineKeyboardMarkup, Message, ReactionTypeEmoji } from "grammy/types";
import type { AccountScope, ChannelOutboundContext, Poll, ReplyPayload } from "openclaw/plugin-sdk/channel-contract";
import { resolveAccount } from "./account.ts";
import { clientOf, GENERAL_TOPIC } from "./client.ts";
import { toTelegramHtml } from "./html.ts";

const LONGEST_BUTTON_DATA_BYTES = 64;

type Place = AccountScope & { to: string; threadId?: string };
type Buttons = ReplyPayload["buttons"];
type MediaMethod = "sendPhoto" | "sendVideo" | "sendVoice" | "sendAudio" | "sendDocument";

const numberOf = (id: unknown): number | undefined => Number(id) || undefined;

/** Whether Telegram turned a request down as it stood, so that another form of it is no repeat. */
const isRefusal = (error: unknown, why = /./): boolean =>
  error instanceof GrammyError && error.error_code === 400 && why.test(error.description);

/** A target may name its topic, as `CHAT:topic:ID`. */
function addressOf({ to, threadId }: Pick<Place, "to" | "threadId">): {
  chat: string;
  topic: { message_thread_id?: number };
} {
  const [chat = "", thread = threadId] = to.split(":topic:");
  return { chat, topic: Number(thread) === GENERAL_TOPIC ? {} : { message_thread_id: numberOf(thread) } };
}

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
    if (!isRefusal(error, /parse entities|too long|non-empty|text is empty/i)) throw error;
    return send(markdown);
  });
}

export async function sendPayload(
  context: ChannelOutboundContext & { payload?: ReplyPayload },
): Promise<{ messageId: number }> {
  const { mediaUrl, filePath, payload } = context;
  const { api } = clientOf(context);
  const { chat, topic } = addressOf(context);
  const tooLong = (payload?.buttons ?? []).flat().filter((button) => !fitsButton(button));
  const text = [context.text, ...tooLong.map((button) => `${button.text}: ${button.data}`)].join("\n");
  const repliedTo = numberOf(context.replyToId);
  const shared = {
    ...topic,
    reply_parameters: repliedTo ? { message_id: repliedTo, allow_sending_without_reply: true } : undefined,
    reply_markup: keyboardOf(payload?.buttons),
  };
  const link_preview_options = { is_disabled: !resolveAccount(context.cfg, context.accountId).linkPreview };
  const sendText = (markdown: string): Promise<Message> =>
    formatted(markdown, (body, parse_mode) =>
      api.sendMessage(chat, body, { ...shared, parse_mode, link_preview_options }),
    );
  if (!mediaUrl) return { messageId: (await sendText(text)).message_id };

  const sendFile = (method: MediaMethod): Promise<Message> =>
    formatted<Message>(text, (caption, parse_mode) =>
      api[method](chat, filePath ? new InputFile(filePath) : mediaUrl, { ...shared, caption, parse_mode }),
    );
  const method = mediaMethodOf(filePath ?? new URL(mediaUrl).pathname, context.audioAsVoice);
  // Telegram takes no photo that is large or very tall, and fetches only some kinds of file from a URL.
  const sent = await sendFile(method).catch((error: unknown) => {
    if (!isRefusal(error) || (filePath && method === "sendDocument")) throw error;
    return filePath ? sendFile("sendDocument") : sendText(`${text}\n\n${mediaUrl}`);
  });
  return { messageId: sent.message_id };
}

function mediaMethodOf(name: string, asVoice?: boolean): MediaMethod {
  if (/\.(jpe?g|png|webp)$/i.test(name)) return "sendPhoto";
  if (/\.mp4$/i.test(name)) return "sendVideo";
  if (asVoice && /\.(og[ga]|opus|mp3|m4a)$/i.test(name)) return "sendVoice";
  return /\.(mp3|m4a)$/i.test(name) ? "sendAudio" : "sendDocument";
}

export async function sendPoll(context: Place & { poll: Poll }): Promise<{ messageId: number }> {
  const { question, options, maxSelections } = context.poll;
  const { chat, topic } = addressOf(context);
  const settings = { ...topic, allows_multiple_answers: maxSelections > 1 };
  const sent = await clientOf(context).api.sendPoll(
    chat,
    question,
    options.map((text) => ({ text })),
    settings,
  );
  return { messageId: sent.message_id };
}

export async function sendTyping(place: Place): Promise<void> {
  const { chat, topic } = addressOf(place);
  await clientOf(place).api.sendChatAction(chat, "typing", topic);
}

export async function handleAction(
  call: AccountScope & { action: string; params: Record<string, unknown> },
): Promise<{ ok: true }> {
  const { action, params } = call;
  const { api } = clientOf(call);
  const { chat } = addressOf({ to: String(params.to) });
  const messageId = numberOf(params.messageId);
  if (!messageId) throw new Error(`To ${action} on Telegram, give the message's number as "messageId".`);
  const buttons = params.buttons as Buttons;
  if (buttons?.flat().some((button) => !fitsButton(button)))
    throw new Error(`The data of a button on Telegram may have ${LONGEST_BUTTON_DATA_BYTES} bytes.`);
  const reply_markup = keyboardOf(buttons);
  if (action === "delete") await api.deleteMessage(chat, messageId);
  else if (action === "react") {
    const emoji = params.emoji as ReactionTypeEmoji["emoji"] | undefined;
    await api.setMessageReaction(chat, messageId, emoji && !params.remove ? [{ type: "emoji", emoji }] : []);
  } else if (typeof params.message === "string") {
    await formatted(params.message, (text, parse_mode) =>
      api.editMessageText(chat, messageId, text, { parse_mode, reply_markup }).catch((error: unknown) => {
        if (!isRefusal(error, /no text in the message/i)) throw error;
        return api.editMessageCaption(chat, messageId, { caption: text, parse_mode, reply_markup });
      }),
    );
  } else await api.editMessageReplyMarkup(chat, messageId, { reply_markup });
  return { ok: true };
}
