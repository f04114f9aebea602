import type { Command } from "commander";
import type { Move } from "../../storage/move.ts";
import { cliConfig, paths, withHost } from "../context.ts";
import { count, show } from "../output.ts";

export function define(storage: Command): void {
  storage
    .command("migrate")
    .description("Move the store to another database, verify it, and point the config there")
    .requiredOption("--to <url>", 'a postgres:// URL, or "sqlite" for the file in the state folder')
    .option("--force", "replace a store that is there, keeping a copy of it")
    .option("--json", "print JSON")
    .action(migrate);
  storage
    .command("prune")
    .description("Delete now what storage.retention no longer keeps")
    .option("--json", "print JSON")
    .action(prune);
}

async function migrate(options: { to: string; force?: boolean; json?: boolean }): Promise<void> {
  const [{ moveStore }, { urlOfTarget }] = await Promise.all([
    import("../../storage/move.ts"),
    import("../../storage/place.ts"),
  ]);
  const move = await moveStore(paths, cliConfig(), urlOfTarget(options.to), options.force === true);
  show(move, options, () => [...describeMove(move), "The config now names the new store. The old one is unchanged."]);
}

export function describeMove({ from, to, rows, replaced }: Move): string[] {
  return [
    `Copied ${from} to ${to}, and verified it.`,
    ...Object.entries(rows).map(([table, number]) => `  ${table}: ${count(number, "row")}`),
    ...(replaced ? [`What was there before is in ${replaced}.`] : []),
  ];
}

async function prune(options: { json?: boolean }): Promise<void> {
  const { pruneMedia, pruneStore } = await import("../../storage/retention.ts");
  const pruned = await withHost(async (host) => ({ rows: await pruneStore(host), files: await pruneMedia(host) }));
  show(pruned, options, ({ rows, files }) => [`Deleted ${count(rows, "row")} and ${count(files, "file")}.`]);
}
