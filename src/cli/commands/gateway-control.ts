import type { Command } from "commander";
import { withDeadline } from "../../core/deadline.ts";
import { Problem } from "../../core/errors.ts";
import type { Restart } from "../../plugins/live/methods.ts";
import { findGateway, paths, requireGateway } from "../context.ts";
import { count, print, show } from "../output.ts";

const LONGEST_STOP_MS = 60_000;

export function defineControl(gateway: Command): void {
  gateway
    .command("restart")
    .description("Read the config again and reload every plugin")
    .option("--json", "print JSON")
    .action(restart);
  gateway.command("stop").description("Stop it, once the work in flight has finished").action(stop);
}

async function restart(flags: { json?: boolean }): Promise<void> {
  show(await (await requireGateway()).call<Restart>("gateway.restart"), flags, ({ loaded, failures }) => [
    `The gateway is ready, with ${count(loaded, "plugin")}.`,
    ...failures.map(
      ({ plugin, failure }) =>
        `  "${plugin?.id}" failed to load${plugin?.status === "loaded" ? ", and runs on as it was" : ""}: ${failure}`,
    ),
  ]);
}

async function stop(): Promise<void> {
  const gateway = await findGateway();
  if (!gateway) return print(`No gateway is running on ${paths.stateDir}.`);
  const { pid } = await gateway.call<{ pid: number }>("gateway.stop");
  await withDeadline(
    gateway.closed,
    LONGEST_STOP_MS,
    () => new Problem("TIMED_OUT", `The gateway, process ${pid}, is still stopping after a minute.`),
  );
  print("The gateway has stopped.");
}
