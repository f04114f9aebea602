import { createInterface } from "node:readline";
import type { Command } from "commander";
import { isProblem } from "../../core/errors.ts";
import { type Connection, withMethods } from "../context.ts";
import { addTurnOptions, type TurnFlags, takeTurn, turnParams } from "../conversation.ts";
import { print } from "../output.ts";

export function define(command: Command): void {
  addTurnOptions(command).action((flags: TurnFlags) => withMethods((to) => converse(to, flags), { plugins: true }));
}

async function converse(connection: Connection, flags: TurnFlags): Promise<void> {
  const { isTTY } = process.stdin;
  const lines = createInterface({ input: process.stdin, output: isTTY ? process.stderr : undefined, prompt: "> " });
  const turns = new Set<Promise<void>>();
  const prompt = (): void => void (isTTY && turns.size === 0 && lines.prompt());

  lines.on("SIGINT", () => {
    if (turns.size === 0) lines.close();
    else void connection.call("chat.abort", { sessionKey: flags.session, agentId: flags.agent });
  });
  if (isTTY) print("/help lists the commands. Ctrl-C stops an answer, and Ctrl-D leaves.");
  prompt();

  for await (const line of lines) {
    if (line.trim() === "/exit") break;
    const turn: Promise<void> = (line.trim() ? takeTurn(connection, turnParams(line, flags)) : Promise.resolve())
      .catch((error: unknown) => {
        if (!isProblem(error)) throw error;
        process.stderr.write(`${error.message}\n`);
        if (!isTTY) process.exitCode = 1;
      })
      .finally(() => {
        turns.delete(turn);
        prompt();
      });
    turns.add(turn);
    // A person can type during a turn, which is how they approve or stop it. A script's lines wait their turn.
    if (!isTTY) await turn;
  }
}
