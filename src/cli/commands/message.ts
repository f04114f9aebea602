import type { Command } from "commander";
import type { Delivery } from "../../channels/outbox.ts";
import type { Undelivered } from "../../channels/status.ts";
import { resolveUserPath } from "../../config/paths.ts";
import { callMethod } from "../context.ts";
import { show } from "../output.ts";
import { table, timeOf } from "../table.ts";

const PREVIEW_LENGTH = 40;

const OUTCOMES: Record<Delivery["status"], string> = {
  sent: "Sent",
  queued: "Not sent yet. It is stored, and the gateway goes on trying",
  cancelled: "Not sent: a plugin's hook cancelled it",
  failed: "Not sent",
  uncertain: "It may or may not have arrived",
};

type Flags = { json?: boolean };
type SendFlags = Flags & { account?: string; media?: string };

export function define(command: Command): void {
  command
    .command("send")
    .description("Send a message to a person or a chat")
    .requiredOption("-t, --target <id>", "the person or chat")
    .option("-m, --message <text>", "the text, in Markdown")
    .option("--channel <id>", "needed if several are set up")
    .option("--account <name>", "which account of the channel")
    .option("--media <file-or-url>", "a URL, or a file in the workspace or the media folder")
    .option("--reply-to <id>", "the message to attach it to")
    .option("--thread-id <id>", "a thread or topic")
    .option("--json", "print JSON")
    .action(async ({ json, account, media, ...fields }: SendFlags) => {
      const source = media && !/^(https?|data|file):/i.test(media) ? resolveUserPath(media) : media;
      const delivery = await callMethod<Delivery>(
        "message.action",
        { ...fields, accountId: account, media: source },
        { plugins: true },
      );
      show(delivery, { json }, ({ status, error }) => [`${OUTCOMES[status]}${error ? `: ${error}` : "."}`]);
      if (delivery.status !== "sent" && delivery.status !== "queued") process.exitCode = 1;
    });

  command
    .command("undelivered")
    .description("List the sends that failed or may have, and the turns that were cut off")
    .option("--json", "print JSON, with the whole texts")
    .action(async (flags: Flags) => {
      show(await callMethod<{ messages: Undelivered[] }>("message.undelivered"), flags, ({ messages }) =>
        table(
          ["ID", "STATE", "WHEN", "CHANNEL", "CHAT", "TEXT", "WHY"],
          messages.map((it) => [
            it.id,
            it.state,
            timeOf(it.createdAt),
            it.channel,
            it.chatId,
            [...it.text].slice(0, PREVIEW_LENGTH).join(""),
            it.error,
          ]),
          "Nothing is undelivered.",
        ),
      );
    });

  for (const [name, description, done] of [
    ["retry", "Send an undelivered message again", "is queued, and a running gateway sends it"],
    ["dismiss", "Take an undelivered message off the list", "is dismissed"],
  ] as const) {
    command
      .command(`${name} <id>`)
      .description(description)
      .option("--json", "print JSON")
      .action(async (id: string, flags: Flags) =>
        show(await callMethod(`message.${name}`, { id }), flags, () => [`${id} ${done}.`]),
      );
  }
}
