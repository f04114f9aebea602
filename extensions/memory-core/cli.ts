import type { Command } from "commander";
import type { OpenClawPluginApi } from "openclaw/plugin-sdk/plugin-entry";
import type { Memories } from "./memories.ts";

interface Options {
  agent?: string;
  json?: boolean;
}

export function addCommands(program: Command, api: OpenClawPluginApi, memories: Memories): void {
  const group = program.command("memory").description("Search and index the notes in the workspace");
  const command = (name: string, description: string): Command =>
    group.command(name).description(description).option("--agent <id>", "Whose notes").option("--json", "Print JSON");
  const print = ({ json }: Options, value: unknown, text: string): void =>
    void process.stdout.write(`${json ? JSON.stringify(value, null, 2) : text}\n`);

  async function printStatus(options: Options): Promise<void> {
    const status = await memories.ofAgent(options.agent).status();
    const { files, chunks, embedded, model, workspaceDir } = status;
    const meaning = model ? `${embedded} embedded with ${model}` : "searched by their words";
    print(options, status, `${workspaceDir}: ${files} notes, ${chunks} passages, ${meaning}.`);
  }

  command("status", "Count the notes").action(printStatus);
  command("index", "Index and embed every note now").action(async (options: Options) => {
    const [memory, model] = [memories.ofAgent(options.agent), await api.runtime.embeddings.model()];
    await memory.sync();
    if (model) await memory.embedAll(model);
    await printStatus(options);
  });
  command("search <query...>", "Find the passages that fit best").action(async (words: string[], options: Options) => {
    const results = await memories.ofAgent(options.agent).search(words.join(" "));
    const passages = results.map(({ path, startLine, snippet }) => `${path}:${startLine}\n${snippet}`);
    print(options, { results }, passages.join("\n\n") || "No note matches.");
  });
}
