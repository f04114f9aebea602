import type { Command } from "commander";
import { Problem } from "openclaw/plugin-sdk/plugin-kit";
import { DEFAULT_LIMITS, HIGHEST_LIMITS } from "../parameters.ts";
import type { Limits } from "../run/run.ts";
import { list, show, validate } from "./inspect.ts";
import { resume, run } from "./run.ts";

function limit(name: keyof Limits): (text: string) => number {
  return (text) => {
    if (/^[1-9]\d*$/.test(text) && Number(text) <= HIGHEST_LIMITS[name]) return Number(text);
    throw new Problem("BAD_INPUT", `${name} must be a whole number from 1 to ${HIGHEST_LIMITS[name]}, not "${text}".`);
  };
}

export function addCommands(program: Command): void {
  const workflows = program.command("workflows").description("Run and inspect Lobster workflows");
  const add = (usage: string, description: string): Command =>
    workflows.command(usage).description(description).option("--json", "print JSON");

  add("run <workflow>", "Run a workflow file or a quoted pipeline")
    .option("--args-json <json>", "the workflow's arguments")
    .option("--cwd <folder>", "where to run")
    .option("--agent <id>", "whose tool policy and models to use")
    .option("--timeout-ms <ms>", "end the run after this long", limit("timeoutMs"), HIGHEST_LIMITS.timeoutMs)
    .option(
      "--max-stdout-bytes <bytes>",
      "end the run when a program prints more",
      limit("maxStdoutBytes"),
      DEFAULT_LIMITS.maxStdoutBytes,
    )
    .option("--dry-run", "show the steps and run nothing")
    .action(run);
  add("resume <token>", "Answer a halted run and go on with it here")
    .option("--approve", "let it go on")
    .option("--cancel", "end it")
    .option("--response-json <json>", "the answer to an input step")
    .action(resume);
  add("validate <files...>", "Check workflow files without running them").action(validate);
  add("list [folder]", "List a folder's workflow files, and the runs of the last week").action(list);
  add("show <run-or-file>", "Show how each step of a run went, or the steps of a file").action(show);
}
