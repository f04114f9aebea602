import type { OpenClawPluginApi, OpenClawPluginDefinition } from "openclaw/plugin-sdk/plugin-entry";
import { memoryTools } from "./tools.ts";

const FLUSH_PROMPT = `This conversation is about to be condensed. Write down what will still matter in later conversations:
lasting facts, preferences, decisions and things to do. Use short Markdown bullets, and leave out passwords and keys.`;

function register(api: OpenClawPluginApi): void {
  const { search, get, memories, close } = memoryTools(api);
  api.registerTool(search);
  api.registerTool(get);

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
      closeAllMemorySearchManagers: close,
    },
  });

  api.registerCli(({ program }) => api.runtime.tools.registerMemoryCli(program), {
    commands: ["memory"],
  });
}

export default { id: "memory-core", register } satisfies OpenClawPluginDefinition;
