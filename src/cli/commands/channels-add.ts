import JSON5 from "json5";
import type { Question } from "../../channels/channel.ts";
import { requireValidAccount } from "../../channels/settings.ts";
import { changesBetween } from "../../config/changes.ts";
import { Problem } from "../../core/errors.ts";
import { entriesOf } from "../../core/registry.ts";
import { type Fields, valueAt } from "../../core/values.ts";
import { readAddress } from "../../gateway/address.ts";
import type { Host } from "../../host/host.ts";
import type { Prompter } from "../../models/provider.ts";
import { channelNamed, type InstalledChannel, installedChannels } from "../../plugins/installed-channels.ts";
import { RunningPlugin } from "../../plugins/running.ts";
import { withHost } from "../context.ts";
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
    await setUp(host, chosen, flags.account, { token: flags.token, ...settings }, isInteractive);
    print(`Set up ${chosen.id}. "pulseclaw channels status" shows how it is doing.`);
    if (!readAddress(host.paths)) print('Start the gateway with "pulseclaw start", then write to the assistant there.');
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

const noSetup = ({ id, plan }: InstalledChannel): Problem =>
  new Problem("UNSUPPORTED", `Channel "${id}" has no setup of its own`, {
    fix: `Set plugins.entries.${plan.plugin.id}.config and channels.${id} with "pulseclaw config set".`,
  });

async function choose(
  installed: InstalledChannel[],
  named: string | undefined,
  isInteractive: boolean,
): Promise<InstalledChannel> {
  let id = named;
  if (!id && isInteractive) {
    const options = installed.map(({ id, plan }) => ({ value: id, label: plan.plugin.name }));
    id = String(await (await prompter()).select({ message: "Which channel?", options }));
  }
  const found = channelNamed(installed, id);
  if (!found) {
    throw new Problem("NOT_FOUND", id ? `No plugin offers the channel "${id}"` : "No channel was named", {
      fix: `Use one of: ${installed.map((channel) => channel.id).join(", ")}. Others come with "pulseclaw plugins install".`,
    });
  }
  if (found.plan.plugin.channels.length === 0) throw noSetup(found);
  if (found.plan.status === "loaded") return found;
  throw new Problem("NOT_CONFIGURED", `Plugin "${found.plan.plugin.id}" cannot be loaded: ${found.plan.reason}`);
}

async function setUp(
  host: Host,
  chosen: InstalledChannel,
  accountId: string,
  input: Fields,
  isInteractive: boolean,
): Promise<void> {
  const { id, plan } = chosen;
  const path = ["channels", id];
  const before = valueAt(host.config.current, path);
  const typed: unknown[] = [before, input];
  async function ask({ optional, ...question }: Question): Promise<string> {
    let answer = "";
    do answer = await (await prompter()).text(question);
    while (!optional && !answer.trim());
    typed.push(answer);
    return answer;
  }

  const running = new RunningPlugin(host, { ...plan, plugin: { ...plan.plugin, setupOnly: true } }, 1);
  let after: Fields;
  try {
    await running.load();
    const entry = running.scopes.flatMap((scope) => entriesOf(scope, "channel")).find(({ item }) => item.id === id);
    const configure = entry?.item.configure;
    if (!entry || !configure) throw noSetup(chosen);
    after = await entry.scope.run(() => configure(accountId, input, isInteractive ? ask : undefined));
  } finally {
    await running.close();
  }

  // A reference is filled in with a secret that the plugin is then shown, so only the user may write one.
  // The text ends in a brace, so the pattern never searches in vain.
  const references = new Set(JSON.stringify(after).match(/\$\{[^}]*\}|"\$include"|"source":/g));
  const named = JSON.stringify(typed);
  if ([...references].some((reference) => !named.includes(reference))) {
    throw new Problem(
      "REFUSED",
      `The setup of plugin "${plan.plugin.id}" refers to a secret that you did not name. Nothing was changed.`,
    );
  }
  requireValidAccount({ channels: { [id]: after } }, id, accountId);
  await host.config.edit(changesBetween(before, after, path));
}

const prompter = async (): Promise<Prompter> => (await import("../prompter.ts")).terminalPrompter;
