import path from "node:path";
import { workspaceDirOf } from "../agent/agents.ts";
import { readText } from "../config/document.ts";
import type { Caller } from "../core/caller.ts";
import { messageOf } from "../core/errors.ts";
import { statOf, visibleEntries } from "../core/files.ts";
import { announce } from "../core/hooks.ts";
import type { Host } from "../host/host.ts";
import { instructionFileChars, workspaceIsShared } from "./settings.ts";

const FOR_SUBAGENTS = ["AGENTS.md", "TOOLS.md"];
const FOR_ANYONE = ["AGENTS.md", "SOUL.md", "IDENTITY.md", "TOOLS.md"];
/** What the assistant knows of its owner stays out of groups and of other people's chats. */
const FOR_THE_OWNER = [...FOR_ANYONE, "USER.md", "BOOTSTRAP.md", "MEMORY.md"];

interface InstructionFile {
  name: string;
  path: string;
  content?: string;
}

function namesFor(host: Host, { isOwner, conversation, trigger }: Caller): string[] {
  if (trigger === "subagent") return FOR_SUBAGENTS;
  const isPrivate = conversation?.chatType !== "group" && (isOwner || workspaceIsShared(host.config.current));
  return isPrivate ? FOR_THE_OWNER : FOR_ANYONE;
}

function readFiles(host: Host, workspaceDir: string, names: string[]): InstructionFile[] {
  const present = statOf(workspaceDir) ? visibleEntries(workspaceDir).map(({ name }) => name) : [];
  return names.flatMap((name) => {
    const found = present.includes(name) ? name : present.find((other) => other.toLowerCase() === name.toLowerCase());
    if (!found) return [];
    const file = path.join(workspaceDir, found);
    try {
      return [{ name, path: file, content: readText(file) }];
    } catch (error) {
      host.scope.warn(`The model does not get ${name}: ${messageOf(error)}`);
      return [];
    }
  });
}

/** The workspace's instruction files, for the system prompt. Hooks on `agent:bootstrap` may change the list. */
export async function workspaceInstructions(host: Host, caller: Caller): Promise<string> {
  const { agentId, sessionKey, sessionId } = caller;
  const workspaceDir = caller.workspaceDir ?? workspaceDirOf(host.paths, host.config.current, agentId);
  const bootstrapFiles = readFiles(host, workspaceDir, namesFor(host, caller));
  const details = { workspaceDir, bootstrapFiles, agentId, sessionKey, sessionId };
  await announce(host, "agent:bootstrap", details, caller);

  const mostChars = instructionFileChars(host.config.current, agentId);
  const sections = details.bootstrapFiles.flatMap(({ name, path: file, content }) => {
    const text = content?.replaceAll("\r\n", "\n").trim();
    if (!text) return [];
    if (text.length <= mostChars) return [`## ${name}\n${text}`];
    host.scope.warn(`The model gets only ${mostChars} characters of ${file}. Raise agents.defaults.bootstrapMaxChars.`);
    return [`## ${name}\n${text.slice(0, mostChars)}\n[The rest of ${name} is left out.]`];
  });
  return sections.join("\n\n");
}
