import type { CallContext } from "openclaw/plugin-sdk/plugin-entry";
import type { Memories, Surroundings } from "./memories.ts";

/** The first search of many notes builds their index. */
const SEARCH_TIMEOUT_MS = 300_000;

type Params = Record<string, unknown>;

export interface MemoryTool {
  name: string;
  description: string;
  parameters: object;
  timeoutMs?: number;
  handler(params: Params, context: Pick<CallContext, "caller">): Promise<object>;
}

export interface MemoryTools {
  search: MemoryTool;
  get: MemoryTool;
  memories(): Promise<Memories>;
  close(): Promise<void>;
}

/** This runs at every start, so it only describes what there is. The work is imported when it is first wanted. */
export function memoryTools(api: Surroundings): MemoryTools {
  let opened: Promise<Memories> | undefined;
  const memories = (): Promise<Memories> =>
    (opened ??= import("./memories.ts").then(({ Memories }) => new Memories(api)));
  return {
    memories,
    close: async () => (await opened)?.closeAll(),
    search: {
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
    },
    get: {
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
    },
  };
}
