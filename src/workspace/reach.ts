import { createHash } from "node:crypto";
import path from "node:path";
import { workspaceDirOf } from "../agent/agents.ts";
import { resolveUserPath } from "../config/paths.ts";
import type { Caller } from "../core/caller.ts";
import { Problem } from "../core/errors.ts";
import { isInside, realPathOf } from "../core/files.ts";
import { listOf } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { usableSkills } from "../skills/library.ts";
import { isRunAsCode } from "./code-places.ts";
import { workspaceIsShared } from "./settings.ts";

/** Where a caller's relative paths start, and all that they may write: the workspace, or for a guest a part of it. */
export function homeOf(
  { paths, config }: Host,
  { agentId, isOwner, conversation, sessionKey, workspaceDir }: Partial<Caller>,
): string {
  if (workspaceDir) return workspaceDir;
  const workspace = workspaceDirOf(paths, config.current, agentId);
  if (isOwner || workspaceIsShared(config.current)) return workspace;
  const chat = conversation ? [conversation.channel, conversation.accountId, conversation.chatId] : [sessionKey];
  const label = `${chat[0]}-${chat[2] ?? ""}`.replaceAll(/[^\w-]/g, "_").slice(0, 40);
  const digest = createHash("sha256").update(JSON.stringify(chat)).digest("hex").slice(0, 16);
  return path.join(workspace, "guests", `${label}-${digest}`);
}

interface Place {
  home: string;
  /** With links followed, so that what is checked is what is opened. */
  file: string;
  isAtHome: boolean;
}

function locate(host: Host, caller: Caller, given: string): Place {
  if (given.includes("\0")) throw new Problem("BAD_INPUT", "A path cannot hold a null character.");
  const home = realPathOf(homeOf(host, caller));
  const file = realPathOf(resolveUserPath(given, home));
  // A workspace may be as wide as the user's home folder, with the gateway's secrets and sessions inside it.
  const secrets = [host.paths.stateDir, host.paths.configFile, ...host.config.files].map(realPathOf);
  const isSecret = secrets.some((secret) => isInside(home, secret) && isInside(secret, file));
  // A guest's folder that is a link must not lead out of the workspace.
  const workspace = realPathOf(homeOf(host, { ...caller, isOwner: true }));
  return { home, file, isAtHome: isInside(workspace, home) && isInside(home, file) && !isSecret };
}

function outOfReach(given: string, caller: Caller, { home }: Place): Problem {
  const fix = caller.isOwner
    ? `Use a path inside ${home}, and outside the gateway's own files.`
    : "Use a relative path. This chat has a folder of its own, as its sender is not in approvals.approvers.";
  return new Problem("REFUSED", `${given} is outside the workspace`, { fix });
}

export async function fileToRead(host: Host, caller: Caller, given: string): Promise<string> {
  const place = locate(host, caller, given);
  if (place.isAtHome) return place.file;
  const skills = await usableSkills(host, caller.agentId);
  const folders = new Set(skills.flatMap(({ file, pluginDir }) => [path.dirname(file), ...listOf(pluginDir)]));
  if ([...folders].some((folder) => isSkillMaterial(host, realPathOf(folder), place))) return place.file;
  throw outOfReach(given, caller, place);
}

/** Hidden files and server lists are where a skill's credentials are kept. */
function isSkillMaterial(host: Host, folder: string, { home, file }: Place): boolean {
  if (!isInside(folder, file) || /(^|[\\/])(\.|mcp\.json$)/i.test(path.relative(folder, file))) return false;
  return ![home, realPathOf(host.paths.stateDir)].some((wider) => isInside(folder, wider));
}

export function fileToWrite(host: Host, caller: Caller, given: string): string {
  const place = locate(host, caller, given);
  if (!place.isAtHome) throw outOfReach(given, caller, place);
  const { home, file } = place;
  if (![file, resolveUserPath(given, home)].some((way) => isRunAsCode(host, home, way))) return file;
  throw new Problem("REFUSED", `${given} could be run as code, so file tools may not change it`, {
    fix: "A person can make that change.",
  });
}
