import path from "node:path";
import { listAgents } from "../../../agent/agents.ts";
import { visibleEntries } from "../../../core/files.ts";
import type { Plan } from "./plan.ts";

export interface AgentFolder {
  agentId: string;
  dir: string;
  /** Newer versions keep the agent's keys and conversations here. */
  database: string;
}

/** The folder of each agent, the default one's first. An agent that has left the config may still have one. */
export function agentFoldersOf({ source, relocation }: Plan): AgentFolder[] {
  const agents = listAgents(source.config);
  const found = visibleEntries(path.join(source.dir, "agents")).map(({ name }) => name);
  return [...new Set([...agents.map(({ id }) => id), ...found])].map((agentId) => {
    const own = agents.find(({ id }) => id === agentId)?.fields.agentDir;
    const dir = typeof own === "string" ? relocation.locate(own) : path.join(source.dir, "agents", agentId, "agent");
    return { agentId, dir, database: path.join(dir, "openclaw-agent.sqlite") };
  });
}
