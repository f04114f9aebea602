import { Command, CommanderError } from "commander";
import { saveBytecode } from "../core/bytecode.ts";
import { detailsOf } from "../core/errors.ts";
import { OPENCLAW_VERSION, VERSION } from "../host/versions.ts";
import { GROUPS } from "./groups.ts";
import { flushOutput } from "./output.ts";

/** Runs one command and ends the process, whatever timers or sockets plugins have left open. */
export async function runCli(argv: string[]): Promise<void> {
  // The reader of a pipe has seen enough, as `head` does.
  process.stdout.on("error", () => process.exit());
  try {
    await dispatch(argv);
  } catch (error) {
    if (!(error instanceof CommanderError)) process.stderr.write(`${detailsOf(error)}\n`);
    process.exitCode = error instanceof CommanderError ? error.exitCode : 1;
  }
  if (!process.exitCode) saveBytecode();
  await flushOutput();
  process.exit();
}

async function dispatch(argv: string[]): Promise<void> {
  const program = new Command("pulseclaw")
    .description("A small, quick gateway that runs OpenClaw's plugins.")
    .version(`${VERSION} (for the plugins of OpenClaw up to ${OPENCLAW_VERSION})`)
    .enablePositionalOptions()
    .showHelpAfterError("Add --help to see what it takes.")
    .addHelpText("after", '\nPlugins can add more commands. "pulseclaw plugins inspect ID --runtime" lists them.')
    .exitOverride();

  const [name] = argv[0] === "help" ? argv.slice(1) : argv;
  const isOurs = name !== undefined && Object.hasOwn(GROUPS, name);
  for (const [each, [description, load]] of Object.entries(GROUPS)) {
    if (each === name) (await load()).define(program.command(each).description(description));
    else if (!isOurs) program.command(each).description(description);
  }
  if (name === undefined || name === "--help" || name === "-h") await listPluginCommands(program);
  const mayBeAPlugins = name !== undefined && !name.startsWith("-") && !isOurs;
  if (mayBeAPlugins && (await (await import("./plugin-command.ts")).runPluginCommand(name, argv))) return;
  await program.parseAsync(argv, { from: "user" });
}

async function listPluginCommands(program: Command): Promise<void> {
  for (const { name, description = "" } of (await import("./declared-commands.ts")).declaredCommands()) {
    if (program.commands.every((command) => command.name() !== name)) program.command(name).description(description);
  }
}
