import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Update } from "grammy/types";
import { warnOfUnreadSettings } from "openclaw/plugin-sdk/channel-accounts";
import type { ChannelGatewayContext } from "openclaw/plugin-sdk/channel-contract";
import { waitUntilAbort } from "openclaw/plugin-sdk/channel-lifecycle";
import { readJsonWebhookBodyOrReject, registerPluginHttpRoute } from "openclaw/plugin-sdk/webhook-ingress";
import { apiOf, type TelegramAccount } from "./account.ts";
import { type Bot, messageIn } from "./updates.ts";

type Context = ChannelGatewayContext<TelegramAccount>;

const POLL_SECONDS = 30;
const LARGEST_UPDATE_BYTES = 1024 * 1024;
const MOST_MENU_COMMANDS = 100;
const LONGEST_DESCRIPTION = 256;
const WANTED_UPDATES = ["message", "callback_query"] as const;

export async function connect(context: Context): Promise<void> {
  const { account, log } = context;
  warnOfUnreadSettings("telegram", context);
  const names = account.allowFrom.filter((entry) => !/^(\*|((telegram|tg):)?\d+)$/i.test(String(entry)));
  if (names.length > 0)
    log.warn(
      `allowFrom takes numeric user ids, since a username can change hands. These admit nobody: ${names.join(", ")}.`,
    );
  const api = await apiOf(context);
  const me = await api.getMe(signalOf(context));
  const bot = { api, me, fileRoot: `${account.apiRoot}/file/bot${account.botToken}` };
  publishMenu(context, bot).catch((error: Error) => log.warn(`The command menu was not set: ${error.message}`));
  await (account.webhookUrl ? listen(context, bot, account.webhookUrl) : poll(context, bot));
}

/** grammY declares a signal type of its own, which Node's satisfies in all that it uses. */
const signalOf = ({ abortSignal }: Context): never => abortSignal as never;

async function publishMenu(context: Context, { api }: Bot): Promise<void> {
  const commands = (await context.listCommands())
    .map((command) => ({ ...command, name: command.name.replaceAll("-", "_") }))
    .filter(({ name }) => /^[a-z0-9_]{1,32}$/.test(name))
    .slice(0, MOST_MENU_COMMANDS)
    .map(({ name, description }) => ({
      command: name,
      description: [...(description || name)].slice(0, LONGEST_DESCRIPTION).join(""),
    }));
  await api.setMyCommands(commands);
}

async function take(context: Context, bot: Bot, update: Update): Promise<void> {
  const message = messageIn(bot, update);
  if (message) await context.receive(message);
  // This only stops the button's spinner, and Telegram refuses it for an old press.
  if (update.callback_query)
    bot.api.answerCallbackQuery(update.callback_query.id).catch((error: Error) => context.log.debug(error.message));
}

async function poll(context: Context, bot: Bot): Promise<void> {
  await bot.api.deleteWebhook({}, signalOf(context));
  context.setStatus({ connected: true, lastError: null });
  // Asking with an offset is what tells Telegram to forget the updates before it, so they are stored first.
  for (let offset: number | undefined; !context.abortSignal.aborted; ) {
    const updates = await bot.api.getUpdates(
      { offset, timeout: POLL_SECONDS, allowed_updates: WANTED_UPDATES },
      signalOf(context),
    );
    await Promise.all(updates.map((update) => take(context, bot, update)));
    for (const { update_id } of updates) offset = update_id + 1;
  }
}

const digestOf = (text: string): Buffer => createHash("sha256").update(text).digest();

async function listen(context: Context, bot: Bot, url: string): Promise<void> {
  const { webhookSecret: secret = "", webhookPath: path = new URL(url).pathname } = context.account;
  if (!/^[\w-]{1,256}$/.test(secret)) {
    throw new Error('A webhook needs channels.telegram.webhookSecret: up to 256 letters, digits, "_" or "-".');
  }
  async function handler(req: IncomingMessage, res: ServerResponse): Promise<void> {
    const given = String(req.headers["x-telegram-bot-api-secret-token"] ?? "");
    if (!timingSafeEqual(digestOf(given), digestOf(secret))) return void res.writeHead(401).end();
    const body = await readJsonWebhookBodyOrReject({ req, res, maxBytes: LARGEST_UPDATE_BYTES });
    if (!body.ok) return;
    const update = body.value as Update | null;
    if (typeof update?.update_id !== "number") return void res.writeHead(400).end();
    await take(context, bot, update);
    res.end();
  }
  const unregister = registerPluginHttpRoute({ path, auth: "plugin", handler });
  try {
    // Over several connections, Telegram would deliver the messages of a chat out of order.
    await bot.api.setWebhook(
      url,
      { secret_token: secret, allowed_updates: WANTED_UPDATES, max_connections: 1 },
      signalOf(context),
    );
    context.setStatus({ connected: true, lastError: null });
    await waitUntilAbort(context.abortSignal);
  } finally {
    unregister();
  }
}
