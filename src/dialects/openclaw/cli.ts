import type { Command, CommanderError } from "commander";
import { workspaceDirOf } from "../../agent/agents.ts";
import { systemCodeOf } from "../../core/errors.ts";
import { memoize } from "../../core/values.ts";
import type { PluginLink } from "../link.ts";
import type { OpenClawPluginCliContext, OpenClawPluginCliOptions } from "./api-types.ts";
import { demand } from "./misuse.ts";

type Registrar = (context: OpenClawPluginCliContext) => unknown;

/** A plugin's registrars share one program, because a later one may extend the commands of an earlier one. */
const registrarsOf = memoize((_link: PluginLink): Registrar[] => []);

const programOf = memoize(async (link: PluginLink): Promise<Command> => {
  const program = new (await import("commander")).Command("pulseclaw").exitOverride();
  const config = link.config();
  const context = { program, config, workspaceDir: workspaceDirOf(link.paths, config), logger: link.log };
  for (const registrar of registrarsOf(link)) await registrar(context);
  return program;
});

export function addCli(link: PluginLink, registrar: Registrar, options: OpenClawPluginCliOptions = {}): void {
  demand(typeof registrar === "function", "api.registerCli needs a function");
  registrarsOf(link).push(registrar);
  link.add("cli", {
    names: [...new Set([...(options.commands ?? []), ...(options.descriptors ?? []).map(({ name }) => name)])],
    list: async () =>
      (await programOf(link)).commands.map((command) => ({
        name: command.name(),
        aliases: command.aliases(),
        description: command.description(),
      })),
    async run(argv) {
      try {
        await (await programOf(link)).parseAsync(argv, { from: "user" });
        return Number(process.exitCode ?? 0);
      } catch (error) {
        // Commander has printed its help or its complaint already.
        if (String(systemCodeOf(error)).startsWith("commander.")) return (error as CommanderError).exitCode;
        throw error;
      }
    },
  });
}
