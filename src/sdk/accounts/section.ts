import type { Config } from "../../config/setting.ts";
import { type Fields, valueAt } from "../../core/values.ts";
import { asOptionalRecord } from "../values/records.ts";
import { normalizeAccountId } from "./account-id.ts";

export type Accounts = Record<string, Fields | undefined>;

/** `channels.ID`. Its own fields are the default account's, and every named account inherits them. */
export type Section = Fields & { accounts?: Accounts };

export const sectionOf = (cfg: Config | undefined, channel: string): Section | undefined =>
  asOptionalRecord(valueAt(cfg, ["channels", channel]));

export const without = (fields: Fields | undefined, keys: readonly string[] = []): Fields =>
  Object.fromEntries(Object.entries(fields ?? {}).filter(([key]) => !keys.includes(key)));

/** A copy of `parent` with `key` set to `child`, or without the key if the child is empty. */
export const withChild = (parent: Fields | undefined, key: string, child: Fields | undefined): Fields =>
  child && Object.keys(child).length > 0 ? { ...parent, [key]: child } : without(parent, [key]);

/** A copy of the config with a channel's section replaced, or removed if it is empty. */
export const withSection = (cfg: Config, channel: string, section: Fields | undefined): Config =>
  withChild(cfg, "channels", withChild(asOptionalRecord(cfg.channels), channel, section));

/** The key under which the config holds an account, however it was spelled there. */
export function accountKeyIn(accounts: Fields | undefined, accountId: string, normalize = normalizeAccountId): string {
  if (Object.hasOwn(accounts ?? {}, accountId)) return accountId;
  return Object.keys(accounts ?? {}).find((key) => normalize(key) === normalize(accountId)) ?? accountId;
}

/** A copy of a section with one account's entry changed. */
export function withAccount(
  section: Section | undefined,
  accountId: string,
  change: (entry: Fields) => Fields,
): Section {
  const key = accountKeyIn(section?.accounts, accountId);
  const entry = asOptionalRecord(valueAt(section, ["accounts", key])) ?? {};
  return { ...section, accounts: { ...section?.accounts, [key]: change(entry) } };
}

/** The start of the path of an account's settings, for messages that name one. */
export function resolveChannelAccountConfigBasePath(place: {
  cfg: Config;
  channelKey: string;
  accountId: string;
}): string {
  const { cfg, channelKey, accountId } = place;
  return `channels.${channelKey}.${sectionOf(cfg, channelKey)?.accounts?.[accountId] ? `accounts.${accountId}.` : ""}`;
}
