import { locateSession } from "../../agent/agents.ts";
import type { Caller } from "../../core/caller.ts";
import { currentLink } from "../../dialects/link.ts";
import type { HostCalls } from "../../host/plugin-calls.ts";

/** Calls any tool, with policy, hooks and approvals. Pass a tool call's `caller` to stay within that caller's policy. */
export const invokeTool: HostCalls["tools"]["invoke"] = (...args) => currentLink().host.tools.invoke(...args);

/** One answer from a model, outside any session. */
export const completeWithModel: HostCalls["models"]["complete"] = (question) =>
  currentLink().host.models.complete(question);

/** The model that a reference or an alias means, or with none the agent's default. */
export const describeModel: HostCalls["models"]["describe"] = (ref, agentId) =>
  currentLink().host.models.describe(ref, agentId);

/** The host's state folder. */
export const stateDir = (): string => currentLink().paths.stateDir;

/** The person at the command line, for a plugin's own CLI commands. Absent `agentId` means the default agent. */
export function operatorCaller(agentId?: string): Caller {
  return { origin: "operator", isOwner: true, ...locateSession(currentLink().config(), undefined, agentId) };
}
