import type { Command } from "commander";
import { type Message, textOf } from "../../core/messages.ts";
import type { Session } from "../../store/sessions.ts";
import { callMethod } from "../context.ts";
import { wholeNumber } from "../options.ts";
import { show } from "../output.ts";
import { printable, table, timeOf } from "../table.ts";

interface Flags {
  json?: boolean;
  limit?: number;
  offset?: number;
}

export function define(command: Command): void {
  command
    .command("list", { isDefault: true })
    .description("List conversations, the most recent first")
    .option("--limit <number>", "how many", wholeNumber(1), 50)
    .option("--offset <number>", "how many to skip", wholeNumber(0), 0)
    .option("--json", "print JSON")
    .action(async ({ limit, offset, json }: Flags) => {
      show(await callMethod<{ sessions: Session[] }>("sessions.list", { limit, offset }), { json }, ({ sessions }) => [
        ...table(
          ["KEY", "LAST USED"],
          sessions.map(({ key, updatedAt }) => [key, timeOf(updatedAt)]),
          "There are no sessions.",
        ),
        ...(sessions.length === limit ? [`There may be more: add --offset ${limit + (offset ?? 0)}.`] : []),
      ]);
    });

  command
    .command("show <key>")
    .description("Print the end of a conversation")
    .option("--limit <number>", "how many messages", wholeNumber(1), 50)
    .option("--json", "print JSON")
    .action(async (key: string, { limit, json }: Flags) => {
      show(await callMethod<{ messages: Message[] }>("sessions.get", { key, limit }), { json }, ({ messages }) =>
        messages.map(describe),
      );
    });

  command
    .command("delete <key>")
    .description("Delete a conversation, and the earlier ones under its key")
    .option("--json", "print JSON")
    .action(async (key: string, flags: Flags) =>
      show(await callMethod("sessions.delete", { key }), flags, () => [`Deleted ${key}.`]),
    );
}

function describe(message: Message): string {
  const calls = message.role === "assistant" ? message.content.filter((part) => part.type === "toolCall") : [];
  const lines = [
    textOf(message),
    ...calls.map((call) => `calls ${call.name} ${JSON.stringify(call.arguments)}`),
  ].filter(Boolean);
  const speaker = message.role === "toolResult" ? `tool ${message.toolName}` : message.role;
  return printable(`${speaker}: ${lines.join("\n").replaceAll("\n", "\n  ")}`);
}
