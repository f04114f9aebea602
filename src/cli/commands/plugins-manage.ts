import type { Command } from "commander";
import { formatDuration } from "../../core/deadline.ts";
import { listOf } from "../../core/values.ts";
import type { PluginRecord } from "../../plugins/record.ts";
import { requireGateway } from "../context.ts";
import { show } from "../output.ts";
import { defineDoctor } from "./doctor.ts";

type Actions = typeof import("./plugins-actions.ts");

/** The installer is imported only when one of these commands runs, so that `plugins list` stays quick. */
const action =
  (name: keyof Actions) =>
  async (...args: unknown[]): Promise<void> =>
    ((await import("./plugins-actions.ts"))[name] as (...args: unknown[]) => Promise<void>)(...args);

const addNames = (names: string, earlier: string[] = []): string[] => [
  ...earlier,
  ...names.split(",").map((name) => name.trim()),
];

export function defineManaging(plugins: Command): void {
  const command = (usage: string, description: string, name: keyof Actions): Command =>
    plugins.command(usage).description(description).option("--json", "print JSON").action(action(name));
  const fetching = (fetcher: Command): Command =>
    fetcher
      .option("--pin", "record the exact version, so that updates keep it")
      .option("--allow-scripts <packages>", "run the install scripts of these packages, separated by commas", addNames)
      .option("-y, --yes", "agree if a new version wants more permissions")
      .option("--force", "replace another package with the same id, or a version that works with one that does not")
      .option("--dry-run", "fetch and check, and change nothing");

  fetching(command("install <spec>", "Install from a folder, an archive, git, ClawHub or npm", "install"))
    .option("-l, --link", "run the folder from where it is")
    .option("--marketplace <name>", "take it from this marketplace");
  command("link <folder>", "Run a plugin from its own folder", "link");
  fetching(command("update [id]", "Fetch a plugin again from its source", "update")).option(
    "--all",
    "every installed plugin",
  );
  command("uninstall <id>", "Remove a plugin and its settings", "uninstall")
    .option("--keep-config", "leave its settings in the config")
    .option("--keep-files", "move its files aside")
    .option("--dry-run", "say what would be removed")
    .option("--force", "ask nothing, as it never does");
  command("enable <id>", "Switch a plugin on", "enable");
  command("disable <id>", "Switch a plugin off", "disable");
  plugins
    .command("reload <id>")
    .description("Swap in a plugin's present code, in the running gateway")
    .option("--json", "print JSON")
    .action(reload);
  defineDoctor(plugins.command("doctor").description("Find what keeps plugins from working"), true);
}

async function reload(id: string, flags: { json?: boolean }): Promise<void> {
  const gateway = await requireGateway();
  const answer = await gateway.call<{ plugin: PluginRecord; configFault?: string }>("plugins.reload", { id });
  show(answer, flags, ({ plugin, configFault }) => [
    `Reloaded "${id}" in ${formatDuration(plugin.loadMs ?? 0)}.`,
    ...[...listOf(configFault), ...plugin.warnings].map((warning) => `  Warning: ${warning}`),
  ]);
}
