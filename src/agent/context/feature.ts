import * as v from "valibot";
import { positiveInteger } from "../../config/setting.ts";

import { parseInput } from "../../core/input.ts";
import type { Host } from "../../host/host.ts";
import { MEMORY_TIMEOUT_MS, memoryStatus, searchMemory } from "./memory.ts";

export function addContext(host: Host): void {
  host.scope.add("command", {
    name: "compact",
    description: "Summarise the conversation so far to make room. Text after it says what to keep",
    acceptsArgs: true,
    run: async ({ caller, args }) => ({
      text: await (await import("./on-request.ts")).compactOnRequest(host, caller, args),
    }),
  });

  const agentId = v.optional(v.string());
  host.scope.add("method", {
    name: "memory.status",
    timeoutMs: MEMORY_TIMEOUT_MS,
    handle: (params) => memoryStatus(host, parseInput(v.object({ agentId }), params, "The request").agentId),
  });
  host.scope.add("method", {
    name: "memory.search",
    timeoutMs: MEMORY_TIMEOUT_MS,
    async handle(params) {
      const maxResults = v.optional(v.pipe(positiveInteger, v.maxValue(100)));
      const asked = parseInput(v.object({ query: v.string(), agentId, maxResults }), params, "The request");
      return { results: await searchMemory(host, asked.query, asked.agentId, asked.maxResults) };
    },
  });
}
