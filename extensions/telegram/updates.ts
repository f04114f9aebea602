import type { CallbackQuery, Chat, Message, MessageOrigin, Update, User, UserFromGetMe } from "grammy/types";
import type { ReceivedMessage } from "openclaw/plugin-sdk/channel-contract";
import { readResponseWithLimit } from "openclaw/plugin-sdk/response-limit-runtime";
import { type Client, GENERAL_TOPIC } from "./client.ts";

export interface Bot extends Client {
  me: UserFromGetMe;
}

/** The message that an update amounts to, if any. */
export function messageIn(bot: Bot, { message, callback_query }: Update): ReceivedMessage | undefined {
  if (callback_query) return pressOf(callback_query);
  return message?.from && !message.from.is_bot ? textOf(bot, message, message.from) : undefined;
}

const nameOf = (user: User): string => [user.first_name, user.last_name].filter(Boolean).join(" ");

function placeOf(
  from: User,
  message: { chat: Chat } & Partial<Pick<Message, "is_topic_message" | "message_thread_id">>,
): Omit<ReceivedMessage, "text"> {
  const isForum = message.chat.type === "supergroup" && message.chat.is_forum;
  return {
    senderId: from.id,
    senderName: nameOf(from),
    chatId: message.chat.id,
    chatType: message.chat.type === "private" ? "direct" : "group",
    threadId: message.is_topic_message ? message.message_thread_id : isForum ? GENERAL_TOPIC : undefined,
  };
}

function pressOf({ id, from, message, data }: CallbackQuery): ReceivedMessage | undefined {
  if (!message || !data) return undefined;
  const press = { messageId: String(message.message_id), messageText: "text" in message ? message.text : undefined };
  return { ...placeOf(from, message), text: data, messageId: `press-${id}`, wasMentioned: true, press };
}

function textOf(bot: Bot, message: Message, from: User): ReceivedMessage | undefined {
  const { me } = bot;
  const { location, sticker, contact, forward_origin: origin } = message;
  const written = message.text ?? message.caption ?? "";
  const handle = `@${me.username}`.toLowerCase();
  const addressee = origin ? undefined : /^\/\w+(@\w+)/.exec(written)?.[1]?.toLowerCase();
  if (addressee && addressee !== handle) return undefined;

  const described =
    (location && `[Location: ${location.latitude}, ${location.longitude}]`) ??
    (sticker && `[Sticker ${sticker.emoji ?? ""}]`) ??
    (contact && `[Contact: ${contact.first_name}, ${contact.phone_number}]`);
  const text =
    described ?? (written.replace(new RegExp(`^(/\\w+)${handle}\\b|^${handle}\\b[\\s,:]*`, "i"), "$1") || written);
  const file =
    message.photo?.at(-1) ?? message.voice ?? message.audio ?? message.video ?? message.video_note ?? message.document;
  if (!text && !file) return undefined;

  // Every message of a topic counts as a reply to the one that opened it.
  const answered = message.reply_to_message?.forum_topic_created ? undefined : message.reply_to_message;
  const isNamed = (message.entities ?? message.caption_entities ?? []).some(
    (entity) =>
      entity.type === "mention" && written.slice(entity.offset, entity.offset + entity.length).toLowerCase() === handle,
  );
  return {
    ...placeOf(from, message),
    text: origin ? forwarded(origin, text) : text,
    messageId: message.message_id,
    wasMentioned: isNamed || addressee === handle || answered?.from?.id === me.id,
    quote: message.quote?.text ?? answered?.text ?? answered?.caption,
    loadFiles: file && (async (maxBytes) => [await fetchFile(bot, file, maxBytes)]),
  };
}

/** Someone else's words, which must not run as a command of the person who passed them on. */
function forwarded(origin: MessageOrigin, text: string): string {
  return `[Forwarded from ${JSON.stringify(authorOf(origin))}]\n${text.replaceAll(/^/gm, "> ")}`;
}

function authorOf(origin: MessageOrigin): string | undefined {
  if (origin.type === "user") return nameOf(origin.sender_user);
  if (origin.type === "hidden_user") return origin.sender_user_name;
  if (origin.type === "chat") return origin.sender_chat.title;
  // Telegram may add kinds, and an update that cannot be read would hold up all later ones.
  return origin.type === "channel" ? origin.chat.title : "someone";
}

async function fetchFile(
  { api, download }: Bot,
  file: { file_id: string; file_size?: number; mime_type?: string; file_name?: string },
  maxBytes: number,
): Promise<{ buffer: Uint8Array; contentType?: string; fileName?: string }> {
  const tooLarge = new Error(
    `the file is larger than ${maxBytes} bytes; raise channels.telegram.mediaMaxMb to take it`,
  );
  if ((file.file_size ?? 0) > maxBytes) throw tooLarge;
  const { file_path = "" } = await api.getFile(file.file_id);
  const response = await download(file_path);
  if (!response.ok) throw new Error(`Telegram answered ${response.status} instead of the file`);
  const buffer = await readResponseWithLimit(response, maxBytes, { onOverflow: () => tooLarge });
  return { buffer, contentType: file.mime_type, fileName: file.file_name };
}
