import type { Config } from "../config/setting.ts";
import { messageOf, Problem } from "../core/errors.ts";
import type { Entry } from "../core/registry.ts";
import type { Scope } from "../core/scope.ts";
import { type Awaitable, memoize } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import type { Account, Channel } from "./channel.ts";
import { type AccountSettings, accountSettings } from "./settings.ts";

const CALL_TIMEOUT_MS = 30_000;
const USUAL_MEDIA_MIB = 20;

/** One account of a loaded channel, with all that is needed to use it. */
export interface Line {
  channel: Channel;
  scope: Scope;
  account: Account;
  settings: AccountSettings;
}

export const maxBytesOf = (line?: Line): number => (line?.settings.mediaMaxMb ?? USUAL_MEDIA_MIB) * 1024 * 1024;

/** Calls into the channel's plugin. `what` reads like `resolveTarget`. */
export function callChannel<T>(
  { channel, scope }: Pick<Line, "channel" | "scope">,
  what: string,
  action: () => Awaitable<T>,
): Promise<T> {
  return scope.call(`${what} of channel "${channel.id}"`, CALL_TIMEOUT_MS, action);
}

/** The registrations of a channel, by its id or an alias. The first plugin to take a name keeps it. */
export function entriesNamed(host: Host, name: string): Entry<"channel">[] {
  const all = host.registry.list("channel");
  const wanted = name.trim().toLowerCase();
  const isWanted = (candidate: string): boolean => candidate.toLowerCase() === wanted;
  const first = all.find(({ item }) => isWanted(item.id)) ?? all.find(({ item }) => item.aliases.some(isWanted));
  return all.filter(({ item, scope }) => item.id === first?.item.id && scope.id === first.scope.id);
}

const channelIds = (host: Host): string[] => [...new Set(host.registry.list("channel").map(({ item }) => item.id))];

const linesByConfig = memoize((entry: Entry<"channel">) => memoize((config: Config) => readLines(entry, config)));

async function readLines({ item: channel, scope }: Entry<"channel">, config: Config): Promise<Line[]> {
  const broken = (id: string, error: unknown): Line => {
    scope.warn(`Channel "${channel.id}" cannot be used: ${messageOf(error)}`);
    return { channel, scope, account: { id, enabled: true, configured: false, error: messageOf(error) }, settings: {} };
  };
  try {
    const accounts = await callChannel({ channel, scope }, "reading the accounts", () => channel.accounts());
    return accounts.map((account) => {
      try {
        return { channel, scope, account, settings: accountSettings(config, channel.id, account.id) };
      } catch (error) {
        return broken(account.id, error);
      }
    });
  } catch (error) {
    return [broken(channel.onlyAccount ?? "default", error)];
  }
}

/** The accounts of one channel, or of all. A plugin is asked for them once for each version of the config. */
export async function linesOf(host: Host, name?: string): Promise<Line[]> {
  const entries = (name === undefined ? channelIds(host) : [name]).flatMap((id) => entriesNamed(host, id));
  return (await Promise.all(entries.map((entry) => linesByConfig(entry)(host.config.current)))).flat();
}

export const isUsable = ({ channel, account }: Line): boolean =>
  channel.isActive && account.enabled && account.configured;

/** Plugins often say `default` for whichever account they have, so that name also finds the first one. */
export async function findLine(host: Host, name: string, accountId?: string): Promise<Line | undefined> {
  const lines = await linesOf(host, name);
  const named = lines.find(({ account }) => account.id.toLowerCase() === accountId?.toLowerCase());
  return named ?? (!accountId || accountId === "default" ? (lines.find(isUsable) ?? lines[0]) : undefined);
}

export async function requireLine(host: Host, name: string, accountId?: string): Promise<Line> {
  const line = await findLine(host, name, accountId);
  if (line && isUsable(line)) return line;
  if (entriesNamed(host, name).length === 0) {
    const known = channelIds(host);
    const fix = known.length > 0 ? `Use one of: ${known.join(", ")}.` : 'Set one up with "pulseclaw channels add".';
    throw new Problem("NOT_FOUND", `There is no channel "${name}"`, { fix });
  }
  const why = line?.account.error ?? (line?.account.enabled === false ? "it is disabled" : "it is not set up");
  throw new Problem(
    "NOT_CONFIGURED",
    `Account "${line?.account.id ?? accountId ?? "default"}" of channel "${name}" cannot be used: ${why}`,
    {
      fix: `Run "pulseclaw channels add ${name}", or correct channels.${name} in the config.`,
    },
  );
}
