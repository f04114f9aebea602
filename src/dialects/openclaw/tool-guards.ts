import type { HookEvent } from "../../core/hook-events.ts";
import { type Awaitable, type Fields, valueAt } from "../../core/values.ts";
import type { ToolResult } from "../../tools/tool.ts";
import type { PluginLink } from "../link.ts";
import type { PluginHookContext, PluginHookHandler } from "./api-types.ts";
import { hookContext } from "./contexts.ts";
import { addTypedHook } from "./hooks.ts";
import { demand } from "./misuse.ts";

/** What OpenClaw calls its own agent loop, now and before, as against Codex's. */
const OWN_RUNTIME = ["openclaw", "pi"];

type ToolEvent = HookEvent<"beforeToolCall">;
type BeforeToolCall = PluginHookHandler<"before_tool_call">;

export interface ToolGuardRegistrars {
  /** May replace a tool's result before the model sees it. If it throws, the model does not get the result. */
  registerAgentToolResultMiddleware(
    rework: (
      event: { toolName: string; toolCallId?: string; args: Fields; result: ToolResult; isError: boolean },
      context: PluginHookContext & { runtime: string },
    ) => Awaitable<{ result: ToolResult } | undefined | void>,
    options?: { matcher?: string[]; runtimes?: string[] },
  ): void;
  /** A guard that runs before the ordinary `before_tool_call` hooks. */
  registerTrustedToolPolicy(policy: {
    id: string;
    matcher?: string[];
    evaluate(
      event: Parameters<BeforeToolCall>[0],
      context: PluginHookContext,
    ): ReturnType<BeforeToolCall> | Awaitable<{ allow?: boolean; reason?: string }>;
  }): void;
}

export function toolGuardRegistrars(link: PluginLink): ToolGuardRegistrars {
  return {
    registerAgentToolResultMiddleware(rework, { matcher, runtimes } = {}) {
      demand(typeof rework === "function", "api.registerAgentToolResultMiddleware needs a function");
      const runtime = runtimes?.length ? runtimes.find((name) => OWN_RUNTIME.includes(name)) : OWN_RUNTIME[0];
      if (!runtime) return link.warn(`Its tool result middleware is for ${runtimes}, which Pulseclaw does not run.`);
      link.add("hook", {
        name: "toolResultForModel",
        label: "tool result middleware",
        only: matcher,
        async handle(event, caller) {
          const { params: args, result, ...call } = event as ToolEvent & { result: ToolResult };
          const context = { ...hookContext(link, caller, call), runtime };
          return (await rework({ ...call, args, result, isError: result.isError === true }, context)) ?? undefined;
        },
      });
    },
    registerTrustedToolPolicy(policy) {
      demand(typeof policy?.evaluate === "function", "api.registerTrustedToolPolicy needs an evaluate function");
      const judge = async (...args: Parameters<BeforeToolCall>): Promise<unknown> => {
        const verdict = await policy.evaluate(...args);
        const blockReason = valueAt(verdict, ["reason"]) ?? `The policy "${policy.id}" does not allow it.`;
        return valueAt(verdict, ["allow"]) === false ? { block: true, blockReason } : verdict;
      };
      addTypedHook(link, "before_tool_call", judge, { matcher: policy.matcher, priority: Number.MAX_SAFE_INTEGER - 1 });
    },
  };
}
