import { listAgents, workspaceDirOf } from "../../agent/agents.ts";
import { currentLink } from "../../dialects/link.ts";
import type { Hold } from "../../workspace/changes.ts";

/** Every agent's workspace, and so all the folders in which a model's file tools can write. */
export function listWorkspaces(): string[] {
  const link = currentLink();
  return listAgents(link.config()).map(({ id }) => workspaceDirOf(link.paths, link.config(), id));
}

/** Keeps file tools from changing some files while `work` runs, so that code stays as it was when it was checked. */
export function holdingFiles<Result>(isHeld: Hold, work: () => Promise<Result>): Promise<Result> {
  return currentLink().host.exec.holdFiles(isHeld, work) as Promise<Result>;
}
