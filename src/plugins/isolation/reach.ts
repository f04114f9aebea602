import { locateSession } from "../../agent/agents.ts";
import type { Caller } from "../../core/caller.ts";
import type { Hook } from "../../core/hooks.ts";
import type { Host } from "../../host/host.ts";
import { findTool } from "../../tools/catalog.ts";
import { pluginsOf } from "../manager.ts";
import type { Restrictions } from "./child/guards.ts";
import { denial, PERMISSIONS, type Permission } from "./permissions.ts";

const REACH_OF_GROUPS: Record<string, readonly Permission[]> = {
  web: ["network"],
  runtime: ["exec"],
  fs: ["file-write"],
  // These lead to further tools.
  mcp: PERMISSIONS,
  sessions: PERMISSIONS,
};

/** Throws unless a restricted plugin may itself do all that the tool can. Another plugin's tool can do all that its plugin may. */
export async function vetTool(
  host: Host,
  { pluginId, permissions }: Restrictions,
  name: string,
  behalf?: Partial<Caller>,
): Promise<void> {
  const caller: Caller = { ...locateSession(host.config.current), ...behalf, origin: "plugin", isOwner: false };
  const found = await findTool(host, caller, name);
  // The dispatch has the better words for a tool that is not on offer.
  if (typeof found === "string") return;
  const reach = found.scope.isCore
    ? reachOfCoreTool(name, found.tool.groups)
    : (pluginsOf(host).find(found.scope.id).plan.confinement?.permissions ?? PERMISSIONS);
  const lacking = PERMISSIONS.find((permission) => reach.includes(permission) && !permissions.includes(permission));
  if (lacking) throw denial(pluginId, lacking, `call the tool "${name}"`);
}

function reachOfCoreTool(name: string, groups: string[] = []): readonly string[] {
  return name === "read" ? ["file-read"] : groups.flatMap((group) => REACH_OF_GROUPS[group] ?? []);
}

/** Sessions whose keys start like this, after the agent's id, are the plugin's own. */
export const sessionPrefixOf = (pluginId: string): string => `plugin:${pluginId}:`.toLowerCase();

export function isOwnSession(pluginId: string, sessionKey = ""): boolean {
  return sessionKey
    .toLowerCase()
    .replace(/^agent:[^:]+:/, "")
    .startsWith(sessionPrefixOf(pluginId));
}

/** Holds the turns that a restricted plugin starts to its permissions, so that it cannot have the model do what it may not. */
export function guardOfOwnTurns(host: Host, restrictions: Restrictions): Hook<"beforeToolCall"> {
  return {
    name: "beforeToolCall",
    label: "permissions",
    async handle({ toolName }, caller) {
      if (isOwnSession(restrictions.pluginId, caller.sessionKey)) await vetTool(host, restrictions, toolName, caller);
    },
  };
}
