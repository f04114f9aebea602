import type { Command } from "commander";
import { resolveUserPath } from "../../config/paths.ts";
import type { RestoreOptions } from "../../storage/restore.ts";
import { cliConfig, cliLog, paths } from "../context.ts";
import { show } from "../output.ts";
import { describeMove } from "./storage.ts";

export function define(backup: Command): void {
  backup
    .command("create")
    .description("Save the store, the config and the state folder, even while the gateway runs")
    .option("--output <path>", "a folder to put it in, or a file such as backup.tar.gz", ".")
    .option("--json", "print JSON")
    .action(async (options: { output: string; json?: boolean }) => {
      const { createBackup } = await import("../../storage/backup.ts");
      show(
        await createBackup(paths, cliConfig(), resolveUserPath(options.output)),
        options,
        ({ file, bytes, leftOut }) => [
          `Saved ${file} (${Math.ceil(bytes / 1024)} KiB). It holds your keys and conversations, so keep it private.`,
          ...leftOut.map((place) => `Not in it, as it lies outside the state folder: ${place}`),
        ],
      );
    });

  backup
    .command("restore <archive>")
    .description("Bring a backup back, with the gateway stopped")
    .option("--to <url>", 'a postgres:// URL or "sqlite", in place of the database in the backup\'s config')
    .option("--force", "move aside what is in the state folder and the store")
    .option("--json", "print JSON")
    .action(async (archive: string, options: RestoreOptions & { json?: boolean }) => {
      const { restoreBackup } = await import("../../storage/restore.ts");
      show(await restoreBackup(paths, cliLog(), resolveUserPath(archive), options), options, describeMove);
    });
}
