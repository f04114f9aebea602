import { detailsOf } from "../core/errors.ts";
import type { Entry } from "../core/registry.ts";
import { release } from "../plugins/isolation/containment.ts";
import { withHost } from "./context.ts";

/** Runs a top-level command that a plugin provides, and says whether one does. */
export function runPluginCommand(name: string, argv: string[]): Promise<boolean> {
  return withHost(
    async ({ registry }) => {
      const owner = await findOwner(registry.list("cli"), name);
      if (!owner) return false;
      release(owner.scope);
      process.exitCode = await owner.scope.run(() => owner.item.run(argv));
      return true;
    },
    { plugins: true, command: name },
  );
}

async function findOwner(entries: readonly Entry<"cli">[], name: string): Promise<Entry<"cli"> | undefined> {
  const declared = entries.find(({ item }) => item.names.includes(name));
  if (declared) return declared;
  for (const entry of entries) {
    try {
      const commands = await entry.scope.run(() => entry.item.list());
      if (commands.some((command) => command.name === name || command.aliases.includes(name))) return entry;
    } catch (error) {
      entry.scope.log.error(`Its commands could not be set up: ${detailsOf(error)}`);
    }
  }
  return undefined;
}
