import { readAccountSettings } from "openclaw/plugin-sdk/channel-accounts";
import type { AccountScope } from "openclaw/plugin-sdk/channel-contract";
import { readSecretFileSync } from "openclaw/plugin-sdk/secret-file-runtime";
import * as v from "valibot";

const urlOf = (schemes: RegExp, kind: string): v.GenericSchema<string> =>
  v.pipe(
    v.string(),
    v.check((url) => URL.canParse(url) && schemes.test(url), `must be ${kind} URL`),
  );
const webUrl = urlOf(/^https?:\/\//i, "an http or https");
const allowed = v.optional(v.boolean(), true);

const login = v.object({ botToken: v.optional(v.pipe(v.string(), v.trim())), tokenFile: v.optional(v.string()) });

const settings = v.object({
  ...login.entries,
  accounts: v.optional(v.record(v.string(), v.unknown()), {}),
  /** For a Bot API server of one's own. */
  apiRoot: v.optional(
    v.pipe(
      webUrl,
      v.transform((url) => url.replace(/(?<!\/)\/+$/, "")),
    ),
    "https://api.telegram.org",
  ),
  proxy: v.optional(urlOf(/^(https?|socks5):\/\//i, "an http, https or socks5")),
  allowFrom: v.optional(v.array(v.union([v.string(), v.number()])), []),
  linkPreview: v.optional(v.boolean(), true),
  actions: v.optional(v.object({ editMessage: allowed, deleteMessage: allowed, reactions: allowed }), {}),
  webhookUrl: v.optional(webUrl),
  webhookSecret: v.optional(v.string()),
  webhookPath: v.optional(v.string()),
  webhookHost: v.optional(v.string()),
  webhookPort: v.optional(v.pipe(v.number(), v.integer(), v.minValue(1), v.maxValue(65_535))),
});

export type TelegramAccount = v.InferOutput<typeof settings>;

const tokenOf = ({ botToken, tokenFile }: v.InferOutput<typeof login>): string | undefined =>
  tokenFile ? readSecretFileSync(tokenFile, "Telegram token") : botToken;

export function resolveAccount(cfg: AccountScope["cfg"], accountId?: string | null): TelegramAccount {
  const id = accountId ?? "default";
  const account = readAccountSettings(settings, cfg, "telegram", id);
  const own = tokenOf(v.parse(login, account.accounts[id] ?? {}));
  // A further account inherits all but the token: two that shared a bot would take each other's updates.
  return { ...account, botToken: id === "default" ? (own ?? tokenOf(account) ?? process.env.TELEGRAM_BOT_TOKEN) : own };
}
