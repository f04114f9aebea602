import type { OpenClawPluginApi, OpenClawPluginDefinition } from "openclaw/plugin-sdk/plugin-entry";
import type { Memories } from "./memories.ts";

/** The first search of many notes builds their index. */
const SEARCH_TIMEOUT_MS = 300_000;

const FLUSH_PROMPT = `This conversation is about to be condensed. Write down what will still matter in later conversations:
lasting facts, preferences, decisions and things to do. Use short Markdown bullets, and leave out passwords and keys.`;

/** This runs at every start, so it only describes what there is. The work is imported when it is first wanted. */
function register(api: OpenClawPluginApi): void {
  let opened: Promise<Memories> | undefined;
  const memories = (): Promise<Memories> =>
    (opened ??= import("./memories.ts").then(({ Memories }) => new Memories(api)));

  api.registerTool({
    name: "memory_search",
    description: "Search your notes for what you know of earlier work, decisions, people and preferences.",
    timeoutMs: SEARCH_TIMEOUT_MS,
    parameters: {
      type: "object",
      properties: {
        query: { type: "string" },
        maxResults: { type: "integer", minimum: 1, maximum: 50 },
        minScore: { type: "number" },
      },
      required: ["query"],
    },
    async handler({ query, ...limits }, { caller }) {
      const memory = (await memories()).at(await api.runtime.agent.resolveNotesDir(caller));
      return { results: await memory.search(String(query), limits) };
    },
  });

  api.registerTool({
    name: "memory_get",
    description: "Read lines of a note that memory_search found.",
    parameters: {
      type: "object",
      properties: {
        path: { type: "string" },
        from: { type: "integer", minimum: 1 },
        lines: { type: "integer", minimum: 1 },
      },
      required: ["path"],
    },
    handler: async ({ path, ...range }, { caller }) =>
      (await memories()).read(await api.runtime.agent.resolveNotesDir(caller), String(path), range),
  });

  api.registerMemoryCapability({
    promptBuilder: ({ availableTools }) =>
      availableTools.has("memory_search")
        ? [
            "Your notes are MEMORY.md and memory/*.md in the workspace. Use memory_search before you answer about the past.",
          ]
        : [],
    flushPlanResolver({ nowMs }) {
      const localDate = new Date(nowMs - new Date(nowMs).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
      return { prompt: FLUSH_PROMPT, relativePath: `memory/${localDate}.md` };
    },
    runtime: {
      getMemorySearchManager: async ({ agentId }) => ({ manager: (await memories()).ofAgent(agentId) }),
      closeAllMemorySearchManagers: async () => (await opened)?.closeAll(),
    },
  });

  api.registerCli(({ program }) => api.runtime.tools.registerMemoryCli(program), {
    commands: ["memory"],
  });
}

export default { id: "memory-core", register } satisfies OpenClawPluginDefinition;
