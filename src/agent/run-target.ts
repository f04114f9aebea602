import { resolveUserPath } from "../config/paths.ts";
import type { Caller } from "../core/caller.ts";
import { isInside, realPathOf } from "../core/files.ts";
import type { Host } from "../host/host.ts";
import { listAgents, workspaceDirOf } from "./agents.ts";

/** Where a plugin's turn runs, and with what. */
export type RunTarget = Partial<
  Pick<Caller, "sessionKey" | "agentId" | "isOwner" | "workspaceDir" | "onlyTools" | "grant">
>;

/**
 * The folder that a plugin names, if it is one apart. Most plugins name the agent's workspace as a formality, even
 * for a stranger on the phone, so that opens none of the owner's files.
 */
export function separateFolder({ paths, config: { current } }: Host, given?: string): string | undefined {
  if (!given) return undefined;
  const folder = realPathOf(resolveUserPath(given));
  const workspaces = listAgents(current).map(({ id }) => realPathOf(workspaceDirOf(paths, current, id)));
  return workspaces.some((workspace) => isInside(folder, workspace)) ? undefined : folder;
}
