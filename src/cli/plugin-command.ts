import { isatty } from "node:tty";
import { detailsOf } from "../core/errors.ts";
import type { Entry } from "../core/registry.ts";
import type { Host } from "../host/host.ts";
import { release } from "../plugins/isolation/faults/containment.ts";
import { pluginsOf } from "../plugins/manager.ts";
import { withHost } from "./context.ts";

/** Runs a top-level command that a plugin provides, and says whether one does. */
export function runPluginCommand(name: string, argv: string[]): Promise<boolean> {
  return withHost(
    async (host) => {
      const owner = await ownerAtTerminal(host, name);
      if (!owner) return false;
      release(owner.scope);
      process.exitCode = await owner.scope.run(() => owner.item.run(argv));
      return true;
    },
    { plugins: true, command: name },
  );
}

/** An isolated plugin is known to own the command only once it runs. It is then started again, on the terminal. */
async function ownerAtTerminal(host: Host, name: string): Promise<Entry<"cli"> | undefined> {
  const plugins = pluginsOf(host);
  const owner = await findOwner(host.registry.list("cli"), name);
  if (!owner || ![0, 1, 2].some(isatty) || !plugins.find(owner.scope.id).plan.confinement) return owner;
  plugins.options.terminalFor = owner.scope.id;
  await plugins.reload(owner.scope.id);
  return findOwner(host.registry.list("cli"), name);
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
