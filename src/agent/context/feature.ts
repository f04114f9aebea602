import * as v from "valibot";
import { positiveInteger } from "../../config/setting.ts";
import { Problem } from "../../core/errors.ts";
import { parseInput } from "../../core/input.ts";
import type { Host } from "../../host/host.ts";
import { requireAgent } from "../agents.ts";
import { chosenMemory } from "./holder.ts";
import type { MemoryBackend } from "./slots.ts";

/** The first search builds the index. */
const MEMORY_TIMEOUT_MS = 300_000;

export function addContext(host: Host): void {
  host.scope.add("command", {
    name: "compact",
    description: "Summarise the conversation so far to make room. Text after it says what to keep",
    acceptsArgs: true,
    run: async ({ caller, args }) => ({
      text: await (await import("./on-request.ts")).compactOnRequest(host, caller, args),
    }),
  });

  function askMemory<Result>(
    agentId: unknown,
    action: (backend: MemoryBackend, agentId: string) => Promise<Result>,
  ): Promise<Result> {
    const entry = chosenMemory(host, "memoryBackend");
    if (!entry)
      throw new Problem("NOT_CONFIGURED", "No plugin serves memory", { fix: "Name one in plugins.slots.memory." });
    const agent = requireAgent(host.config.current, agentId === undefined ? undefined : String(agentId));
    return entry.scope.call("memory", MEMORY_TIMEOUT_MS, () => action(entry.item, agent.id));
  }

  host.scope.add("method", {
    name: "memory.status",
    timeoutMs: MEMORY_TIMEOUT_MS,
    handle: async ({ agentId }) => ({
      ...(await askMemory(agentId, (backend, id) => backend.status(id))),
      plugin: chosenMemory(host, "memoryBackend")?.scope.id,
    }),
  });
  host.scope.add("method", {
    name: "memory.search",
    timeoutMs: MEMORY_TIMEOUT_MS,
    async handle(params) {
      const schema = v.object({ query: v.string(), maxResults: v.optional(v.pipe(positiveInteger, v.maxValue(100))) });
      const { query, maxResults } = parseInput(schema, params, "The request");
      return { results: await askMemory(params.agentId, (backend, id) => backend.search(id, query, maxResults)) };
    },
  });
}
