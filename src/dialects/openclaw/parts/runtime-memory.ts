// The built-in memory's tools, for a plugin that has taken its slot and still wants the notes searched.

import { type MemoryTool, memoryTools } from "../../../../extensions/memory-core/tools.ts";
import { currentScope } from "../../../core/scope.ts";
import { type Fields, memoize } from "../../../core/values.ts";
import { textResult } from "../../../tools/tool.ts";
import type { PluginLink } from "../../link.ts";
import { runtimeOf } from "../api.ts";
import type { MemoryToolFactory } from "../runtime/tools.ts";
import { factoryCallers } from "../tools.ts";

const toolsOf = memoize((link: PluginLink) => {
  const tools = memoryTools({ runtime: runtimeOf(link), logger: link.log });
  currentScope()?.onClose("closing the notes", tools.close);
  return tools;
});

/** Made in a tool factory, it sees the notes of whoever that is building tools for. Made elsewhere, a guest's. */
export function createMemoryTool(
  link: PluginLink,
  kind: "search" | "get",
  { agentSessionKey }: Parameters<MemoryToolFactory>[0] = {},
): ReturnType<MemoryToolFactory> {
  const { handler, ...described }: MemoryTool = toolsOf(link)[kind];
  const caller = factoryCallers.get(link) ?? { sessionKey: agentSessionKey };
  return {
    ...described,
    async execute(_id: string, params: Fields) {
      const found = await handler(params, { caller });
      return textResult(JSON.stringify(found), found);
    },
  };
}
