import type { Api } from "grammy";
import { readAccountSettings } from "openclaw/plugin-sdk/channel-accounts";
import type { AccountScope } from "openclaw/plugin-sdk/channel-contract";
import * as v from "valibot";

const settings = v.object({
  botToken: v.optional(v.pipe(v.string(), v.trim())),
  /** For a Bot API server of one's own. */
  apiRoot: v.optional(
    v.pipe(
      v.string(),
      v.transform((url) => url.replace(/\/+$/, "")),
    ),
    "https://api.telegram.org",
  ),
  allowFrom: v.optional(v.array(v.union([v.string(), v.number()])), []),
  linkPreview: v.optional(v.boolean(), true),
  webhookUrl: v.optional(v.string()),
  webhookSecret: v.optional(v.string()),
  webhookPath: v.optional(v.string()),
});

export type TelegramAccount = v.InferOutput<typeof settings>;

export function resolveAccount(cfg: AccountScope["cfg"], accountId?: string | null): TelegramAccount {
  const account = readAccountSettings(settings, cfg, "telegram", accountId);
  return {
    ...account,
    botToken: account.botToken ?? (accountId === "default" ? process.env.TELEGRAM_BOT_TOKEN : undefined),
  };
}

/** Longer than a long poll, and than the upload of a large file. */
const REQUEST_TIMEOUT_SECONDS = 90;

const clients = new Map<string, Api>();

export async function apiOf({ cfg, accountId }: AccountScope): Promise<Api> {
  const { botToken = "", apiRoot } = resolveAccount(cfg, accountId);
  const { Api } = await import("grammy");
  const key = `${apiRoot} ${botToken}`;
  const api = clients.get(key) ?? new Api(botToken, { apiRoot, timeoutSeconds: REQUEST_TIMEOUT_SECONDS });
  clients.set(key, api);
  return api;
}
