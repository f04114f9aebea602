import type { Command } from "commander";
import type { Fields } from "../../../core/values.ts";
import { requireEntry } from "../../../host/dist.ts";
import type { ToolResult } from "../../../tools/tool.ts";
import type { PluginLink } from "../../link.ts";
import type { IdFirstTool } from "../api-types.ts";
import { registerMemoryCli } from "./memory-cli.ts";

export type MemoryToolFactory = (options?: { agentSessionKey?: string }) => IdFirstTool;

export interface ToolsRuntime {
  invoke(name: string, params?: Fields): Promise<ToolResult>;
  registerMemoryCli(program: Command): void;
  createMemorySearchTool: MemoryToolFactory;
  createMemoryGetTool: MemoryToolFactory;
}

interface MemoryPart {
  createMemoryTool(link: PluginLink, kind: "search" | "get", ...options: Parameters<MemoryToolFactory>): IdFirstTool;
}

export function toolsRuntime(link: PluginLink): ToolsRuntime {
  const memoryTool =
    (kind: "search" | "get"): MemoryToolFactory =>
    (options) =>
      requireEntry<MemoryPart>("parts/runtime-memory").createMemoryTool(link, kind, options);
  return {
    invoke: (name, params) => link.host.tools.invoke(name, params),
    registerMemoryCli: (program) => registerMemoryCli(link, program),
    createMemorySearchTool: memoryTool("search"),
    createMemoryGetTool: memoryTool("get"),
  };
}
