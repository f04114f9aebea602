import { agentDirOf, workspaceDirOf } from "../../../agent/agents.ts";
import type { ProviderContext } from "../../../sdk/providers/types.ts";
import type { PluginLink } from "../../link.ts";

/** What every hook of a provider is told. */
export function contextFor(link: PluginLink, provider: string, agentId?: string): ProviderContext {
  const config = link.config();
  const [agentDir, workspaceDir] = [
    agentDirOf(link.paths, config, agentId),
    workspaceDirOf(link.paths, config, agentId),
  ];
  return { config, agentDir, workspaceDir, env: process.env, provider };
}

/** Says which of a plugin's functions will never be called. */
export function warnOfUnknownHooks(link: PluginLink, what: string, given: object, known: readonly string[]): void {
  const unknown = Object.entries(given).filter(([name, value]) => typeof value === "function" && !known.includes(name));
  if (unknown.length === 0) return;
  link.warn(`${what} has hooks that Pulseclaw does not call: ${unknown.map(([name]) => name).join(", ")}.`);
}
