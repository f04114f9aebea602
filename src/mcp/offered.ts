import * as v from "valibot";
import { locateSession } from "../agent/agents.ts";
import { optionalText } from "../config/setting.ts";
import type { Caller } from "../core/caller.ts";
import { parseInput } from "../core/input.ts";
import type { Fields } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { toolsFor } from "../tools/catalog.ts";
import { callTool, describeToolError } from "../tools/dispatch.ts";
import { type Tool, type ToolResult, textResult } from "../tools/tool.ts";

export type ToolListing = Pick<Tool, "name" | "description" | "parameters">;

const listRequest = v.object({ agentId: optionalText });
const callRequest = v.object({ agentId: optionalText, name: v.string(), args: v.record(v.string(), v.unknown()) });

/** Another assistant's model is behind an MCP client, so it is never the owner. */
function callerFor(host: Host, agentId?: string): Caller {
  return { origin: "mcp", isOwner: false, ...locateSession(host.config.current, "mcp", agentId) };
}

/** The plugins' tools that policy allows. The client has file and shell tools of its own. */
export async function listOffered(host: Host, params: Fields): Promise<ToolListing[]> {
  const { agentId } = parseInput(listRequest, params, "The request");
  return (await toolsFor(host, callerFor(host, agentId)))
    .filter(({ scope }) => !scope.isCore)
    .map(({ name, tool: { description, parameters } }) => ({ name, description, parameters }));
}

/** Nothing for a tool that is not on offer. A failure is a result, so that the client's model can read it. */
export async function callOffered(host: Host, params: Fields, signal: AbortSignal): Promise<ToolResult | null> {
  const { agentId, name, args } = parseInput(callRequest, params, "The request");
  if (!(await listOffered(host, { agentId })).some((tool) => tool.name === name)) return null;
  try {
    return await callTool(host, { name, params: args, caller: callerFor(host, agentId), signal });
  } catch (error) {
    return { ...textResult(describeToolError(host, error)), isError: true };
  }
}
