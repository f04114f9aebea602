import type { Command } from "commander";
import type { PairingRequest, Sender } from "../../channels/pairing.ts";
import { Problem } from "../../core/errors.ts";
import { callMethod } from "../context.ts";
import { show } from "../output.ts";
import { printable, table, timeOf } from "../table.ts";

interface Flags {
  json?: boolean;
  channel?: string;
  approved?: boolean;
  notify?: boolean;
}

export function define(command: Command): void {
  command
    .command("list [channel]")
    .description("List the senders who wait to be admitted")
    .option("--channel <id>", "only this channel")
    .option("--approved", "list those who were admitted instead")
    .option("--json", "print JSON")
    .action(async (channel: string | undefined, flags: Flags) => {
      const answer = await callMethod<Record<"requests" | "approved", PairingRequest[]>>("pairing.list", {
        channel: channel ?? flags.channel,
      });
      show(answer, flags, ({ requests, approved }) =>
        table(
          ["CHANNEL", "ACCOUNT", "CODE", "SENDER", "NAME", "ASKED"],
          (flags.approved ? approved : requests).map((it) => [
            it.channel,
            it.accountId,
            it.code ?? "-",
            it.senderId,
            it.name,
            timeOf(it.createdAt),
          ]),
          flags.approved ? "Nobody has been admitted by pairing." : "Nobody is waiting.",
        ),
      );
    });

  command
    .command("approve <channel> [code]")
    .description("Admit the sender who was given a code")
    .option("--channel <id>", "the channel, if only the code is given")
    .option("--notify", "tell the sender")
    .option("--json", "print JSON")
    .action(async (first: string, second: string | undefined, flags: Flags) => {
      const [channel, code] = second ? [first, second] : [flags.channel, first];
      if (!channel)
        throw new Problem("BAD_INPUT", "The channel is missing", {
          fix: "Run: pulseclaw pairing approve CHANNEL CODE",
        });
      const params = { channel, code, notify: flags.notify };
      const sender = await callMethod<Sender & { notifyError?: string }>("pairing.approve", params, {
        plugins: flags.notify,
      });
      show(sender, flags, ({ senderId, notifyError }) => [
        `Approved ${printable(senderId)} on ${sender.channel}.`,
        ...(notifyError ? [`They were not told: ${notifyError}`] : []),
      ]);
    });

  command
    .command("revoke <channel> <sender>")
    .description("Take an approval back")
    .option("--json", "print JSON")
    .action(async (channel: string, senderId: string, flags: Flags) => {
      show(await callMethod("pairing.revoke", { channel, senderId }), flags, () => [
        `${senderId} is no longer paired on ${channel}.`,
      ]);
    });
}
