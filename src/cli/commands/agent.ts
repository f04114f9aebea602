import type { Command } from "commander";
import { withMethods } from "../context.ts";
import { addTurnOptions, type TurnFlags, takeTurn, turnParams } from "../conversation.ts";
import { show } from "../output.ts";

export function define(command: Command): void {
  addTurnOptions(command.requiredOption("-m, --message <text>", "what to say"))
    .option("--json", "print JSON, with the model and its usage")
    .action((options: TurnFlags & { message: string; json?: boolean }) =>
      withMethods(
        async (connection) => {
          const params = turnParams(options.message, options);
          if (options.json) show(await connection.call("agent", params), options, () => []);
          else await takeTurn(connection, params);
        },
        { plugins: true },
      ),
    );
}
