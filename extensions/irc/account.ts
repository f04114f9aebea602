import { readAccountSettings } from "openclaw/plugin-sdk/channel-accounts";
import type { AccountScope } from "openclaw/plugin-sdk/channel-contract";
import * as v from "valibot";

const oneLine = v.pipe(
  v.string(),
  v.check((text) => !/\p{Cc}/u.test(text), "must be one line"),
);
const oneWord = v.pipe(
  oneLine,
  v.check((text) => /^\S+$/.test(text), "must be one word"),
);

const settings = v.object({
  host: v.optional(oneWord),
  port: v.optional(v.number()),
  tls: v.optional(v.boolean(), true),
  nick: v.optional(oneWord),
  username: v.optional(oneWord, "pulseclaw"),
  realname: v.optional(oneLine, "Pulseclaw"),
  password: v.optional(oneLine),
  nickserv: v.optional(v.object({ password: v.optional(oneLine) })),
  /** Each is a name, or a name and its key. */
  channels: v.optional(v.array(oneLine), []),
  allowFrom: v.optional(v.array(v.string()), []),
  groupAllowFrom: v.optional(v.array(v.string()), []),
  dangerouslyAllowNameMatching: v.optional(v.boolean(), false),
});

export type IrcAccount = v.InferOutput<typeof settings>;

export function resolveAccount(cfg: AccountScope["cfg"], accountId?: string | null): IrcAccount {
  return readAccountSettings(settings, cfg, "irc", accountId);
}
