import type { Command } from "commander";
import { DEFAULT_ACCOUNT } from "../../channels/channel.ts";
import type { ChannelsStatus } from "../../channels/status.ts";
import { Problem } from "../../core/errors.ts";
import { valueAt } from "../../core/values.ts";
import { callMethod, cliConfig, paths } from "../context.ts";
import { count, print, show } from "../output.ts";
import { table } from "../table.ts";
import type { AddFlags } from "./channels-add.ts";

type Flags = { json?: boolean };

export function define(command: Command): void {
  command.command("list").description("List the installed channels").option("--json", "print JSON").action(list);
  command.command("status").description("Show the state of each account").option("--json", "print JSON").action(status);
  command
    .command("add [channel]")
    .description("Set up an account on a channel")
    .option("--channel <id>", "the channel")
    .option("--account <name>", "a name, for a further account", DEFAULT_ACCOUNT)
    .option("--token <token>", "the account's secret, or ${VARIABLE}")
    .option(
      "--set <key=value>",
      "another setting of the account; may be repeated",
      (pair: string, all: string[]) => [...all, pair],
      [],
    )
    .action(async (channel: string | undefined, flags: AddFlags) =>
      (await import("./channels-add.ts")).add(channel ?? flags.channel, flags),
    );
  command
    .command("remove [channel]")
    .description("Switch a channel or one of its accounts off")
    .option("--channel <id>", "the channel")
    .option("--account <name>", "only this account")
    .option("--delete", "remove its settings too")
    .action(remove);
}

async function list(flags: Flags): Promise<void> {
  const { installedChannels } = await import("../../plugins/installed-channels.ts");
  const channels = installedChannels(paths, cliConfig().current).map(({ id, state, plan }) => ({
    id,
    state,
    plugin: plan.plugin.id,
    name: plan.plugin.name,
  }));
  show({ channels }, flags, () =>
    table(
      ["CHANNEL", "NAME", "STATE"],
      channels.map(({ id, name, state }) => [id, name, state]),
      "No channel is installed.",
    ),
  );
}

async function status(flags: Flags): Promise<void> {
  show(await callMethod<ChannelsStatus>("channels.status", {}, { plugins: true }), flags, ({ accounts, queue }) => [
    ...table(
      ["CHANNEL", "ACCOUNT", "STATE", "DM POLICY", "RESTARTS", "LAST ERROR"],
      accounts.map((it) => [it.channel, it.accountId, it.state, it.dmPolicy, it.restarts ?? "-", it.lastError]),
      'No channel is set up. Add one with "pulseclaw channels add".',
    ),
    `Waiting: ${queue.inbound} to be answered, ${queue.outbound} to be sent.`,
    ...(queue.undelivered > 0
      ? [`Undelivered: ${count(queue.undelivered, "message")}. See "pulseclaw message undelivered".`]
      : []),
  ]);
}

async function remove(
  named: string | undefined,
  flags: { channel?: string; account?: string; delete?: boolean },
): Promise<void> {
  const name = named ?? flags.channel;
  if (!name)
    throw new Problem("BAD_INPUT", "No channel was named", { fix: 'See them with "pulseclaw channels list".' });
  const config = cliConfig();
  const { channelNamed, installedChannels } = await import("../../plugins/installed-channels.ts");
  const channel = channelNamed(installedChannels(paths, config.current), name)?.id ?? name;
  const accounts = valueAt(config.current, ["channels", channel, "accounts"]);
  const isWhole = !flags.account || (flags.account === DEFAULT_ACCOUNT && !accounts);
  const path = isWhole ? ["channels", channel] : ["channels", channel, "accounts", flags.account ?? ""];
  if (valueAt(config.current, path) === undefined) {
    throw new Problem("NOT_FOUND", `The config has no ${path.join(".")}`, {
      fix: 'See what is set up with "pulseclaw channels status".',
    });
  }
  await config.edit([flags.delete ? { path, value: undefined } : { path: [...path, "enabled"], value: false }]);
  print(
    flags.delete
      ? `Removed ${path.join(".")}.`
      : `Switched ${path.join(".")} off. Its settings are kept; --delete removes them.`,
  );
}
