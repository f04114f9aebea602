import type { Command } from "commander";
import type { PluginLink } from "../../link.ts";

interface Options {
  agent?: string;
  json?: boolean;
}

function print({ json }: Options, value: unknown, lines: string[]): void {
  process.stdout.write(`${json ? JSON.stringify(value, null, 2) : lines.join("\n")}\n`);
}

/** Adds `memory status|index|search`, which work on whichever plugin holds the memory slot. */
export function registerMemoryCli({ host }: PluginLink, program: Command): void {
  const group = program.command("memory").description("Search and index the assistant's memory");
  const command = (name: string, description: string): Command =>
    group.command(name).description(description).option("--agent <id>", "Whose memory").option("--json", "Print JSON");

  async function printStatus(options: Options): Promise<void> {
    const status = await host.agent.memoryStatus(options.agent);
    const known = Object.entries(status).filter(([, value]) => value !== undefined);
    print(
      options,
      status,
      known.map(([name, value]) => `${name}: ${typeof value === "object" ? JSON.stringify(value) : value}`),
    );
  }

  command("status", "Show what is indexed").action(printStatus);
  command("index", "Index and embed every note now").action(async (options: Options) => {
    await host.agent.memoryIndex(options.agent);
    await printStatus(options);
  });
  command("search <query...>", "Find the passages that fit best").action(async (words: string[], options: Options) => {
    const results = await host.agent.memorySearch(words.join(" "), options.agent);
    const passages = results.map(({ path, startLine, snippet }) => `${path}:${startLine}\n${snippet}`);
    print(options, { results }, [passages.join("\n\n") || "No note matches."]);
  });
}
