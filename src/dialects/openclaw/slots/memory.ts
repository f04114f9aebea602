import type { FlushPlan, MemoryBackend, MemoryHit } from "../../../agent/context/slots.ts";
import type { Config } from "../../../config/setting.ts";
import { Problem } from "../../../core/errors.ts";
import { type Awaitable, type Fields, listOf, valueAt } from "../../../core/values.ts";
import { pluginSettings } from "../../../plugins/settings.ts";
import type { PluginLink } from "../../link.ts";

export interface MemorySearchManager {
  status(): Awaitable<Fields>;
  search?(query: string, options: { maxResults?: number }): Promise<MemoryHit[]>;
  sync?(): Promise<void>;
}

export interface MemoryRuntime {
  getMemorySearchManager(params: {
    cfg: Config;
    agentId: string;
  }): Promise<{ manager: MemorySearchManager | null; error?: string }>;
  closeAllMemorySearchManagers?(): Awaitable<void>;
}

export type MemoryPromptBuilder = (params: {
  availableTools: Set<string>;
  citationsMode: unknown;
  agentId: string;
  agentSessionKey: string;
}) => Awaitable<string[]>;

export type MemoryFlushPlanResolver = (params: { cfg: Config; nowMs: number }) => Awaitable<FlushPlan | null>;

/** A supplement is added whichever plugin holds the memory slot. */
export function addMemoryPrompt(link: PluginLink, build: MemoryPromptBuilder, isSupplement = false): void {
  link.add("promptSection", {
    name: "memory",
    async text({ agentId, sessionKey: agentSessionKey }, toolNames) {
      if (!isSupplement && pluginSettings(link.config()).slots.memory !== link.plugin.id) return "";
      const citationsMode = valueAt(link.config(), ["memory", "citations"]);
      return listOf(await build({ availableTools: new Set(toolNames), citationsMode, agentId, agentSessionKey })).join(
        "\n",
      );
    },
  });
}

export function memoryBackendOf(link: PluginLink, runtime: MemoryRuntime): MemoryBackend {
  async function managerOf(agentId: string): Promise<MemorySearchManager> {
    const { manager, error } = await runtime.getMemorySearchManager({ cfg: link.config(), agentId });
    if (manager) return manager;
    throw new Problem(
      "UPSTREAM_FAILED",
      `The memory of plugin "${link.plugin.id}" is not available: ${error ?? "it gave no reason"}`,
    );
  }
  return {
    status: async (agentId) => (await managerOf(agentId)).status(),
    index: async (agentId) => (await managerOf(agentId)).sync?.(),
    async search(agentId, query, maxResults) {
      const manager = await managerOf(agentId);
      if (manager.search) return manager.search(query, { maxResults });
      throw new Problem("UNSUPPORTED", `Plugin "${link.plugin.id}" searches its memory only through its own tools.`);
    },
  };
}
