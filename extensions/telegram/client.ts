import { setTimeout as sleep } from "node:timers/promises";
import { Api, type ApiClientOptions, HttpError, type Transformer } from "grammy";
import type { AccountScope } from "openclaw/plugin-sdk/channel-contract";
import { makeProxyFetch } from "openclaw/plugin-sdk/fetch-runtime";
import { resolveAccount, type TelegramAccount } from "./account.ts";

/** Longer than a long poll, and than the upload of a large file. */
const REQUEST_TIMEOUT_SECONDS = 90;
const DOWNLOAD_TIMEOUT_MS = 60_000;
const CONNECTING = ["getMe", "getUpdates", "setWebhook", "deleteWebhook"];

/** The topic that a forum starts with. Its messages carry no id, and Telegram refuses a send that gives one. */
export const GENERAL_TOPIC = 1;

export interface Client {
  api: Api;
  /** Takes a path that `getFile` returned. */
  download(path: string): Promise<Response>;
}

const clients = new Map<string, Client>();

export function clientOf({ cfg, accountId }: AccountScope): Client {
  const account = resolveAccount(cfg, accountId);
  const key = [account.apiRoot, account.botToken, account.proxy].join(" ");
  const client = clients.get(key) ?? createClient(account);
  clients.set(key, client);
  return client;
}

function createClient({ botToken = "", apiRoot, proxy }: TelegramAccount): Client {
  const proxied = proxy ? makeProxyFetch(proxy) : undefined;
  const api = new Api(botToken, {
    apiRoot,
    timeoutSeconds: REQUEST_TIMEOUT_SECONDS,
    fetch: proxied && forGrammy(proxied),
  });
  api.config.use(followMigration, waitOutFloodControl, nameNetworkFault);
  return {
    api,
    download: (path) =>
      (proxied ?? fetch)(`${apiRoot}/file/bot${botToken}/${path}`, {
        signal: AbortSignal.timeout(DOWNLOAD_TIMEOUT_MS),
      }),
  };
}

/** grammY passes an abort signal of its own make, which Node's `fetch` does not take. */
function forGrammy(send: typeof fetch): ApiClientOptions["fetch"] {
  const adapted: typeof fetch = (url, init) => {
    const request = new AbortController();
    init?.signal?.addEventListener("abort", () => request.abort());
    return send(url, { ...init, signal: request.signal });
  };
  // It declares the types of node-fetch, of which it uses only what every fetch has.
  return adapted as never;
}

/** A group that has become a supergroup has a new id, which Telegram gives as it refuses the old one. */
const followMigration: Transformer = async (call, method, payload, signal) => {
  const answer = await call(method, payload, signal);
  const chat_id = !answer.ok && answer.parameters?.migrate_to_chat_id;
  return chat_id ? call(method, { ...payload, chat_id }, signal) : answer;
};

/** The outbox waits on behalf of sends. These calls would restart the account instead, sooner than Telegram allows. */
const waitOutFloodControl: Transformer = async (call, method, payload, signal) => {
  for (;;) {
    const answer = await call(method, payload, signal);
    const seconds = !answer.ok && CONNECTING.includes(method) && answer.parameters?.retry_after;
    if (!seconds) return answer;
    await sleep(seconds * 1000, undefined, { signal: signal as AbortSignal | undefined });
  }
};

/** grammY keeps the cause out of its message, since that may quote the token. Its code is safe to show. */
const nameNetworkFault: Transformer = (call, ...request) =>
  call(...request).catch((error: unknown) => {
    if (error instanceof HttpError) {
      const { code, type, cause } = error.error as { code?: string; type?: string; cause?: { code?: string } };
      error.message += ` (${code ?? cause?.code ?? type ?? "no answer that could be read"})`;
    }
    throw error;
  });
