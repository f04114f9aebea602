import type { Update } from "grammy/types";
import { warnOfUnreadSettings } from "openclaw/plugin-sdk/channel-accounts";
import type { ChannelGatewayContext } from "openclaw/plugin-sdk/channel-contract";
import { waitUntilAbort } from "openclaw/plugin-sdk/channel-lifecycle";
import type { TelegramAccount } from "./account.ts";
import { clientOf } from "./client.ts";
import { type Bot, messageIn } from "./updates.ts";

type Context = ChannelGatewayContext<TelegramAccount>;

const POLL_SECONDS = 30;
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
  const client = clientOf(context);
  const bot = { ...client, me: await client.api.getMe(signalOf(context)) };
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
  const { chat, migrate_to_chat_id: newId } = update.message ?? {};
  if (newId)
    context.log.warn(`Group ${chat?.id} is now the supergroup ${newId}. Change its id where the config names it.`);
  const message = messageIn(bot, update);
  if (message) await context.receive({ ...message, loginId: bot.me.id });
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

async function listen(context: Context, bot: Bot, url: string): Promise<void> {
  const { serveWebhook } = await import("./webhook.ts");
  const stop = await serveWebhook(context, url, (update) => take(context, bot, update));
  try {
    // Over several connections, Telegram would deliver the messages of a chat out of order.
    await bot.api.setWebhook(
      url,
      { secret_token: context.account.webhookSecret, allowed_updates: WANTED_UPDATES, max_connections: 1 },
      signalOf(context),
    );
    context.setStatus({ connected: true, lastError: null });
    await waitUntilAbort(context.abortSignal);
  } finally {
    stop();
  }
}
