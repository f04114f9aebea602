import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { Update } from "grammy/types";
import type { ChannelGatewayContext } from "openclaw/plugin-sdk/channel-contract";
import { safeEqualSecret } from "openclaw/plugin-sdk/security-runtime";
import { readJsonWebhookBodyOrReject, registerPluginHttpRoute } from "openclaw/plugin-sdk/webhook-ingress";
import type { TelegramAccount } from "./account.ts";

const LARGEST_UPDATE_BYTES = 1024 * 1024;
const USUAL_PORT = 8787;

/** Takes Telegram's posts, on the gateway's port or one of the account's own, and resolves to a way to stop. */
export async function serveWebhook(
  { account, log }: ChannelGatewayContext<TelegramAccount>,
  url: string,
  take: (update: Update) => Promise<void>,
): Promise<() => void> {
  const { webhookSecret: secret = "", webhookPath: path = new URL(url).pathname, webhookHost, webhookPort } = account;
  if (!/^[\w-]{1,256}$/.test(secret)) {
    throw new Error('A webhook needs channels.telegram.webhookSecret: up to 256 letters, digits, "_" or "-".');
  }
  async function handler(req: IncomingMessage, res: ServerResponse): Promise<void> {
    if (!safeEqualSecret(req.headers["x-telegram-bot-api-secret-token"], secret)) return void res.writeHead(401).end();
    const body = await readJsonWebhookBodyOrReject({ req, res, maxBytes: LARGEST_UPDATE_BYTES });
    if (!body.ok) return;
    const update = body.value as Update | null;
    if (typeof update?.update_id !== "number") return void res.writeHead(400).end();
    await take(update);
    res.end();
  }
  if (!webhookHost && !webhookPort) {
    log.info(`The webhook is ${path} on the gateway's port. Set webhookPort to give it one of its own.`);
    return registerPluginHttpRoute({ path, auth: "plugin", handler });
  }

  // The port serves nothing else, so the secret alone decides, whatever a proxy has made of the path.
  const server = createServer((req, res) =>
    handler(req, res).catch((error: Error) => {
      log.error(`An update was not taken: ${error.message}`);
      res.writeHead(500).end();
    }),
  );
  await once(server.listen(webhookPort ?? USUAL_PORT, webhookHost ?? "127.0.0.1"), "listening");
  return () => server.close().closeAllConnections();
}
