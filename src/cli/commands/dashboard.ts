import type { Command } from "commander";
import { requireGateway } from "../context.ts";
import { show } from "../output.ts";

export function define(command: Command): void {
  command
    .option("--no-open", "open no browser, as it never does")
    .option("--json", "print JSON")
    .action(async (options: { json?: boolean }) => {
      const link = await (await requireGateway()).call<{ url: string }>("dashboard.link");
      show(link, options, ({ url }) => ["This link signs one browser in, within ten minutes:", `  ${url}`]);
    });
}
