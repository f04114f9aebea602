import { type Command, Option } from "commander";
import { formatEntry, LOG_LEVELS, type LogEntry } from "../../core/log.ts";
import { logFileOf } from "../../logs/file.ts";
import { type LogFilter, LogReader } from "../../logs/read.ts";
import { paths } from "../context.ts";
import { wholeNumber } from "../options.ts";
import { print } from "../output.ts";

interface Flags extends LogFilter {
  follow?: boolean;
  limit: number;
  json?: boolean;
}

export function define(logs: Command): void {
  logs
    .option("-f, --follow", "keep printing what is logged")
    .option("--plugin <id>", "only what this plugin said, and what was said of it")
    .addOption(new Option("--level <level>", "only this level and above").choices(LOG_LEVELS))
    .option("-n, --limit <number>", "how many earlier entries to print", wholeNumber(0), 200)
    .option("--json", "print a line of JSON for each entry")
    .action(run);
}

async function run({ follow, limit, json, ...filter }: Flags): Promise<void> {
  const reader = new LogReader(paths, filter);
  const printEntry = (entry: LogEntry): void =>
    print(json ? JSON.stringify(entry) : `${dayOf(entry)} ${formatEntry(entry)}`);
  const entries = reader.read();
  entries.slice(Math.max(entries.length - limit, 0)).forEach(printEntry);
  if (follow) await new Promise(() => reader.follow(printEntry));
  if (entries.length === 0)
    process.stderr.write(
      `There is nothing${filter.plugin ? ` about "${filter.plugin}"` : ""} in ${logFileOf(paths)}.\n`,
    );
}

const dayOf = ({ time }: LogEntry): string => new Date(time).toDateString().slice(4, 10);
