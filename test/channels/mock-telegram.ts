import { EventEmitter } from "node:events";
import { answerJson, serveBodies } from "./loopback.ts";

// The part of https://core.telegram.org/bots/api that the plugin uses, with its limits and its errors.

export const BOT_TOKEN = "123456:test-token-that-must-stay-secret";
export const BOT = { id: 123456, is_bot: true, first_name: "Pulse", username: "PulseBot" };

const TAGS = new Set(["b", "i", "u", "s", "a", "code", "pre", "blockquote"]);
const ENTITIES = { "&lt;": "<", "&gt;": ">", "&amp;": "&", "&quot;": '"' };
const SENDS = new Set(["sendMessage", "sendPhoto", "sendDocument", "sendVoice", "sendAudio", "sendVideo", "sendPoll"]);
const ALWAYS_TRUE = new Set(
  "setMyCommands sendChatAction answerCallbackQuery setMessageReaction deleteMessage editMessageReplyMarkup editMessageText".split(
    " ",
  ),
);

const apiError = (error_code, description, parameters?) => ({ ok: false, error_code, description, parameters });

const CONFLICT = apiError(409, "Conflict: terminated by other getUpdates request");

/** What a reader sees of a text in Telegram's HTML style. Throws, as Telegram refuses it, if the markup is faulty. */
export function plainTextOf(html) {
  const open = [];
  const text = html.replaceAll(/<(\/?)([a-z]*)[^<>]*>|&\w+;|[<>&]/g, (match, closes, tag) => {
    if (match in ENTITIES) return ENTITIES[match];
    const isNestedQuote = !closes && tag === "blockquote" && open.includes(tag);
    if (!TAGS.has(tag) || isNestedQuote || (closes && open.pop() !== tag))
      throw new Error(`can't parse entities: ${match}`);
    if (!closes) open.push(tag);
    return "";
  });
  if (open.length > 0) throw new Error(`can't parse entities: no end tag for ${open[0]}`);
  return text;
}

function paramsOf(request, body) {
  if (!request.headers["content-type"]?.startsWith("multipart/")) return JSON.parse(body.toString() || "{}");
  const parts = body.toString().matchAll(/name="([^"]+)"(;\s*filename=[^\r]*)?.*?\r\n\r\n(.*?)\r\n--/gs);
  return Object.fromEntries([...parts].map(([, name, isFile, value]) => [isFile ? "upload" : name, value]));
}

export async function startMockTelegram() {
  let updates = [];
  let [lastUpdateId, lastMessageId] = [0, 0];
  let wakePoll = () => {};

  async function getUpdates({ offset = 0, timeout = 0 }, response) {
    if (mock.webhook) return apiError(409, "Conflict: can't use getUpdates method while webhook is active");
    if (mock.pollRefusals.length > 0) return apiError(...mock.pollRefusals.shift());
    updates = updates.filter(({ update_id }) => update_id >= offset);
    wakePoll(CONFLICT);
    if (updates.length === 0) {
      const refusal = await new Promise((resolve) => {
        wakePoll = resolve;
        response.once("close", resolve);
        setTimeout(resolve, timeout * 1000).unref();
      });
      if (refusal) return refusal;
    }
    return { ok: true, result: updates.slice(0, 100) };
  }

  function send(method, params) {
    const migrate_to_chat_id = mock.migrations.get(String(params.chat_id));
    if (migrate_to_chat_id)
      return apiError(400, "Bad Request: group chat was upgraded to a supergroup chat", { migrate_to_chat_id });
    if (params.message_thread_id === 1) return apiError(400, "Bad Request: message thread not found");
    if (params.document?.startsWith("http") && !/\.(pdf|zip)$/.test(params.document))
      return apiError(400, "Bad Request: wrong file identifier/HTTP URL specified");
    const source = params.text ?? params.caption ?? params.question ?? "";
    let text = source;
    try {
      if (params.parse_mode === "HTML") text = plainTextOf(source);
    } catch (error) {
      return apiError(400, `Bad Request: ${error.message}`);
    }
    if (method === "sendMessage" && !text.trim()) return apiError(400, "Bad Request: message text is empty");
    if (text.length > (method === "sendMessage" ? 4096 : 1024))
      return apiError(400, "Bad Request: message is too long");
    if (
      params.reply_markup?.inline_keyboard?.flat().some(({ callback_data }) => Buffer.byteLength(callback_data) > 64)
    ) {
      return apiError(400, "Bad Request: BUTTON_DATA_INVALID");
    }
    const message = { method, to: String(params.chat_id), text, params, message_id: ++lastMessageId };
    mock.sent.push(message);
    mock.events.emit("sent", message);
    return { ok: true, result: { message_id: message.message_id, chat: { id: Number(params.chat_id) } } };
  }

  function call(method, params, response) {
    if (method === "getUpdates") return getUpdates(params, response);
    mock.calls.push({ method, params, at: Date.now() });
    if (SENDS.has(method)) return mock.refusals.length > 0 ? apiError(...mock.refusals.shift()) : send(method, params);
    if (method === "getMe") return { ok: true, result: mock.me };
    if (method === "getFile") return { ok: true, result: { file_id: params.file_id, file_path: params.file_id } };
    if (method === "setWebhook" || method === "deleteWebhook") mock.webhook = params.url ? params : undefined;
    else if (!ALWAYS_TRUE.has(method)) return apiError(404, "Not Found");
    return { ok: true, result: true };
  }

  const server = await serveBodies(async (request, body, response) => {
    const [, isFile, token, name] = /^(\/file)?\/bot([^/]+)\/(.+)$/.exec(request.url) ?? [];
    if (token !== BOT_TOKEN) return answerJson(response, 401, apiError(401, "Unauthorized"));
    if (isFile) return response.end(mock.files.get(name));
    const answer = await call(name, paramsOf(request, body), response);
    if (SENDS.has(name) && mock.garbled.length > 0) return response.writeHead(502).end(mock.garbled.shift());
    answerJson(response, answer.error_code ?? 200, answer);
  });

  const mock = {
    ...server,
    config: { botToken: BOT_TOKEN, apiRoot: server.url },
    events: new EventEmitter(),
    me: BOT,
    sent: [],
    calls: [],
    files: new Map(),
    /** The new id of each group that has become a supergroup. */
    migrations: new Map(),
    /** What a proxy answers in place of the next sends, which Telegram has taken. */
    garbled: [],
    /** The next sends are answered with these: `[code, description, parameters]`. */
    refusals: [],
    pollRefusals: [],
    webhook: undefined,
    push(update) {
      updates.push({ update_id: ++lastUpdateId, ...update });
      wakePoll();
    },
    /** A message as Telegram would report it. `extra` can move it to a group or give it a photo. */
    message(userId, text, extra = {}) {
      const from = { id: userId, is_bot: false, first_name: `User ${userId}` };
      return { message_id: ++lastMessageId, date: 1, from, chat: { id: userId, type: "private" }, text, ...extra };
    },
    say(userId, text, extra = {}) {
      const message = mock.message(userId, text, extra);
      mock.push({ message });
      return message;
    },
    sentTo: (chatId) => mock.sent.filter(({ to }) => to === String(chatId)),
    pending: () => updates.length,
    callsOf: (method) => mock.calls.filter((each) => each.method === method),
  };
  return mock;
}
