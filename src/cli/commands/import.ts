import type { Command } from "commander";
import { resolveUserPath } from "../../config/paths.ts";
import { Problem } from "../../core/errors.ts";
import { type ImportOptions, type ImportReport, importState } from "../../dialects/openclaw/import/import.ts";
import type { Item } from "../../dialects/openclaw/import/plan.ts";
import { findGateway, paths } from "../context.ts";
import { show } from "../output.ts";
import { checkConfigFile } from "./config.ts";

export function define(command: Command): void {
  command
    .argument("[dir]", "OpenClaw's state folder, which is only read", "~/.openclaw")
    .option("--dry-run", "say what would be carried over, and write nothing")
    .option("--force", "set aside what Pulseclaw's state folder holds already")
    .option("--json", "print JSON")
    .action(run);
}

async function run(dir: string, options: ImportOptions & { json?: boolean }): Promise<void> {
  if (!options.dryRun && options.force && (await findGateway())) {
    throw new Problem("CONFLICT", `A gateway is running on ${paths.stateDir}`, { fix: "Stop it first." });
  }
  const report = await importState(resolveUserPath(dir), paths, options);
  const { errors = [], unresolved = [] } = report.dryRun ? {} : checkConfigFile();
  report.notes.push(...unresolved);
  show({ ...report, errors }, options, describe);
  if (errors.length > 0) process.exitCode = 1;
}

function describe({ from, to, dryRun, carried, left, notes, errors }: ImportReport & { errors: string[] }): string[] {
  const block = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? ["", title, ...lines.map((line) => `  ${line}`)] : [];
  const row = ({ kind, name, detail }: Item): string => `${kind.padEnd(9)}${name}${detail ? `: ${detail}` : ""}`;
  return [
    `${dryRun ? "Would import" : "Imported"} ${from} into ${to}.`,
    ...block("Carried over:", carried.map(row)),
    ...block("Not carried over:", left.map(row)),
    ...block("Good to know:", notes),
    ...block("To put right:", errors),
    "",
    dryRun ? "Nothing was written." : 'Next: "pulseclaw doctor", then "pulseclaw start".',
  ];
}
