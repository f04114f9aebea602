import { Problem } from "../../core/errors.ts";
import type { Fields } from "../../core/values.ts";
import type { Host } from "../../host/host.ts";
import { requireAgent } from "../agents.ts";
import { chosenMemory } from "./holder.ts";
import type { MemoryBackend, MemoryHit } from "./slots.ts";

/** The first search builds the index. */
export const MEMORY_TIMEOUT_MS = 300_000;

async function askMemory<Result>(
  host: Host,
  agentId: string | undefined,
  action: (backend: MemoryBackend, agentId: string) => Promise<Result>,
  timeoutMs = MEMORY_TIMEOUT_MS,
): Promise<Result> {
  const entry = chosenMemory(host, "memoryBackend");
  if (!entry)
    throw new Problem("NOT_CONFIGURED", "No plugin serves memory", { fix: "Name one in plugins.slots.memory." });
  const { id } = requireAgent(host.config.current, agentId);
  return entry.scope.call("memory", timeoutMs, () => action(entry.item, id));
}

export async function memoryStatus(host: Host, agentId?: string): Promise<Fields> {
  const status = await askMemory(host, agentId, (backend, id) => backend.status(id));
  return { plugin: chosenMemory(host, "memoryBackend")?.scope.id, ...status };
}

export function searchMemory(host: Host, query: string, agentId?: string, maxResults?: number): Promise<MemoryHit[]> {
  return askMemory(host, agentId, (backend, id) => backend.search(id, query, maxResults));
}

export function indexMemory(host: Host, agentId?: string): Promise<void> {
  return askMemory(host, agentId, (backend, id) => backend.index(id), Number.POSITIVE_INFINITY);
}
