import type * as v from "valibot";
import { DEFAULT_ACCOUNT } from "../../channels/channel.ts";
import { accountSection, CORE_ACCOUNT_KEYS, GROUP_KEYS } from "../../channels/settings.ts";
import type { Config } from "../../config/setting.ts";
import { parseInput } from "../../core/input.ts";
import { isRecord, valueAt } from "../../core/values.ts";
import type { ChannelGatewayContext } from "./contract.ts";

/** The named accounts of a channel, and `default` if there are none or the channel's own section has a login key. */
export function listAccountIds(cfg: Config, channel: string, ...loginKeys: string[]): string[] {
  const named = Object.keys(valueAt(cfg, ["channels", channel, "accounts"]) ?? {});
  const hasDefault =
    named.length === 0 || loginKeys.some((key) => valueAt(cfg, ["channels", channel, key]) !== undefined);
  return [...new Set([...(hasDefault ? [DEFAULT_ACCOUNT] : []), ...named])];
}

/** An account's settings, laid over those of its channel and checked against a valibot schema. */
export function readAccountSettings<Schema extends v.GenericSchema>(
  schema: Schema,
  cfg: Config,
  channel: string,
  accountId?: string | null,
): v.InferOutput<Schema> {
  return parseInput(schema, accountSection(cfg, channel, accountId), `channels.${channel}`, "CONFIG_INVALID");
}

/** Warns of keys that neither the gateway nor the plugin's resolved account has, such as those of another host. */
export function warnOfUnreadSettings(
  channel: string,
  { cfg, accountId, account, log }: ChannelGatewayContext<object>,
): void {
  const { groups, ...section } = accountSection(cfg, channel, accountId);
  const unread = [
    ...keysMissingFrom(account, section).filter((key) => !CORE_ACCOUNT_KEYS.includes(key)),
    ...unreadRules("groups", groups),
  ];
  if (unread.length > 0) log.warn(`These settings of channels.${channel} have no effect here: ${unread.join(", ")}.`);
}

function keysMissingFrom(read: unknown, written: unknown): string[] {
  if (!isRecord(read) || !isRecord(written)) return [];
  return Object.entries(written).flatMap(([key, value]) =>
    key in read ? keysMissingFrom(read[key], value).map((inner) => `${key}.${inner}`) : key,
  );
}

function unreadRules(path: string, rulesById: unknown): string[] {
  return Object.entries(rulesById ?? {}).flatMap(([id, rules]) =>
    Object.entries(rules).flatMap(([key, value]) => {
      if (key === "topics") return unreadRules(`${path}.${id}.topics`, value);
      return GROUP_KEYS.includes(key) ? [] : `${path}.${id}.${key}`;
    }),
  );
}
