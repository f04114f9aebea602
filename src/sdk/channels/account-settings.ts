import type * as v from "valibot";
import { DEFAULT_ACCOUNT } from "../../channels/channel.ts";
import { accountSection } from "../../channels/settings.ts";
import type { Config } from "../../config/setting.ts";
import { parseInput } from "../../core/input.ts";
import { valueAt } from "../../core/values.ts";

/** The named accounts of a channel, and `default` if there are none or the channel's own section has `loginKey`. */
export function listAccountIds(cfg: Config, channel: string, loginKey: string): string[] {
  const named = Object.keys(valueAt(cfg, ["channels", channel, "accounts"]) ?? {});
  const hasDefault = named.length === 0 || valueAt(cfg, ["channels", channel, loginKey]) !== undefined;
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
