import JSON5 from "json5";
import { DEFAULT_ACCOUNT, type Question } from "../../channels/channel.ts";
import { changesBetween } from "../../config/changes.ts";
import { Problem } from "../../core/errors.ts";
import { entriesOf } from "../../core/registry.ts";
import { type Fields, valueAt } from "../../core/values.ts";
import type { Host } from "../../host/host.ts";
import { type InstalledChannel, installedChannels } from "../../plugins/installed-channels.ts";
import { RunningPlugin } from "../../plugins/running.ts";
import { findGateway, withHost } from "../context.ts";
import { print } from "../output.ts";

export interface AddFlags {
  channel?: string;
  account: string;
  token?: string;
  set: string[];
}

export function add(named: string | undefined, flags: AddFlags): Promise<void> {
  if (!/^[a-z0-9][\w-]{0,63}$/i.test(flags.account)) {
    throw new Problem("BAD_INPUT", "An account's name is up to 64 letters, digits, dashes or underscores.");
  }
  const settings = Object.fromEntries(flags.set.map(settingOf));
  const isInteractive = process.stdin.isTTY && flags.token === undefined && flags.set.length === 0;
  return withHost(async (host) => {
    const chosen = await choose(installedChannels(host.paths, host.config.current), named, isInteractive);
    await setUp(host, chosen, flags.account, { token: flags.token, settings }, isInteractive ? ask : undefined);
    const next = (await findGateway()) ? "The gateway is picking it up" : 'Start the gateway with "pulseclaw start"';
    print(
      `Set up ${chosen.id}. ${next}, then write to the assistant there. "pulseclaw channels status" shows how it is doing.`,
    );
  });
}

/** Numbers, lists and the like are read as JSON5, and anything else is text. */
function settingOf(pair: string): [string, unknown] {
  const [, key, value = ""] = /^(\w+)=(.*)$/s.exec(pair) ?? [];
  if (!key) throw new Problem("BAD_INPUT", "--set takes KEY=VALUE, where KEY is one word.");
  if (!/^(true$|false$|-?[1-9]\d{0,14}$|[[{"])/.test(value)) return [key, value];
  try {
    return [key, JSON5.parse(value)];
  } catch (cause) {
    throw new Problem("BAD_INPUT", `The value of --set ${key} is not valid JSON5`, {
      fix: `Quote its texts: ${key}='["a", "b"]'.`,
      cause,
    });
  }
}

async function choose(
  installed: InstalledChannel[],
  named: string | undefined,
  isInteractive: boolean,
): Promise<InstalledChannel> {
  let id = named?.toLowerCase();
  if (!id && isInteractive) {
    const options = installed.map(({ id, plan }) => ({ value: id, label: plan.plugin.name }));
    id = answered(await (await import("@clack/prompts")).select({ message: "Which channel?", options }));
  }
  const found = installed.find((channel) => channel.id.toLowerCase() === id);
  if (!found) {
    throw new Problem("NOT_FOUND", id ? `No plugin offers the channel "${id}"` : "No channel was named", {
      fix: `Use one of: ${installed.map((channel) => channel.id).join(", ")}. Others come with "pulseclaw plugins install".`,
    });
  }
  if (found.plan.status === "loaded") return found;
  throw new Problem("NOT_CONFIGURED", `Plugin "${found.plan.plugin.id}" cannot be loaded: ${found.plan.reason}`);
}

async function setUp(
  host: Host,
  { id, plan }: InstalledChannel,
  accountId: string,
  { token, settings }: { token?: string; settings: Fields },
  ask?: (question: Question) => Promise<string>,
): Promise<void> {
  const running = new RunningPlugin(host, { ...plan, plugin: { ...plan.plugin, setupOnly: true } }, 1);
  try {
    await running.load();
    const entry = running.scopes.flatMap((scope) => entriesOf(scope, "channel")).find(({ item }) => item.id === id);
    const configure = entry?.item.configure;
    const before = host.config.current;
    if (!configure && token !== undefined) {
      throw new Problem("UNSUPPORTED", `Channel "${id}" takes no token here`, {
        fix: `Set plugins.entries.${plan.plugin.id}.config instead.`,
      });
    }
    const after =
      entry && configure ? await entry.scope.run(() => configure(accountId, { ...settings, token }, ask)) : before;
    const isNamed = accountId !== DEFAULT_ACCOUNT || valueAt(after, ["channels", id, "accounts", accountId]);
    const section = isNamed ? ["channels", id, "accounts", accountId] : ["channels", id];
    const given = Object.entries({ enabled: true, ...settings }).map(([key, value]) => ({
      path: [...section, key],
      value,
    }));
    await host.config.edit([
      ...changesBetween(before, after),
      { path: ["channels", id, "enabled"], value: true },
      ...given,
    ]);
  } finally {
    await running.close();
  }
}

async function ask({ message, secret, optional }: Question): Promise<string> {
  const prompts = await import("@clack/prompts");
  const validate = (value?: string): string | undefined => (optional || value?.trim() ? undefined : "This is needed.");
  return answered(await (secret ? prompts.password : prompts.text)({ message, validate })) ?? "";
}

function answered(answer: string | symbol): string {
  if (typeof answer === "symbol") throw new Problem("CANCELLED", "Cancelled. Nothing was changed.");
  return answer;
}
