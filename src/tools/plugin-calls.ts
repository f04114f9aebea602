import { locateSession } from "../agent/agents.ts";
import type { Caller } from "../core/caller.ts";
import { Problem } from "../core/errors.ts";
import type { Fields } from "../core/values.ts";
import type { Asker } from "../host/plugin-calls.ts";
import { callTool, describeToolError, ToolFailure } from "./dispatch.ts";
import type { ToolResult } from "./tool.ts";

export interface InvokeOptions {
  /** Whose tool policy applies. By default, that of the default agent's main session. */
  caller?: Caller;
  origin?: "plugin" | "workflow";
  action?: string;
  signal?: AbortSignal;
}

export async function invoke(
  { host }: Asker,
  name: string,
  params: Fields = {},
  { caller, origin, action, signal }: InvokeOptions = {},
): Promise<ToolResult> {
  const behalf = caller ?? { ...locateSession(host.config.current), isOwner: false };
  // Whatever a plugin claims, it is never the operator.
  const asPlugin: Caller = { ...behalf, origin: origin === "workflow" ? origin : "plugin" };
  try {
    return await callTool(host, { name, params, action, signal, caller: asPlugin });
  } catch (error) {
    if (!(error instanceof ToolFailure)) throw error;
    throw new Problem("PLUGIN_FAILED", `The tool "${name}" failed: ${describeToolError(host, error)}`);
  }
}
