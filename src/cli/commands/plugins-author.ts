import { type Command, Option } from "commander";

type Actions = typeof import("./plugins-author-actions.ts");

const KINDS = ["tool", "hook", "channel", "provider"];

export function defineAuthoring(plugins: Command): void {
  const command = (usage: string, description: string, name: keyof Actions): Command =>
    plugins
      .command(usage)
      .description(description)
      .option("--json", "print JSON")
      .action(async (subject = ".", flags) => (await import("./plugins-author-actions.ts"))[name](subject, flags));

  command("check <spec>", "Tell, without running it, whether a package will work here", "check");
  command("init <folder>", "Start a new plugin, with tests", "init")
    .addOption(new Option("--kind <kind>", "what it adds").choices(KINDS).default("tool"))
    .option("--id <id>", "its id, if not the folder's name");
  command("link-sdk [folder]", "Give a plugin's editor and tests this Pulseclaw's SDK", "linkSdk");
  command("validate [folder]", "Go through the checklist for publishing a plugin", "validate")
    .option("--config <json>", "the plugin's config, if it cannot load without one")
    .option("--no-scripts", "do not run its test and check scripts")
    .option("--offline", "do not ask the registry whether its version is new");
  command("pack [folder]", "Build a tarball, and check that it would install", "pack").option(
    "--out <folder>",
    "where to put it, if not in the plugin's folder",
  );
  command("migrate [folder]", "Show how to leave the SDK's deprecated imports", "migrate").option(
    "--write",
    "make the changes",
  );
}
