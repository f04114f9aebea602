import { listAgents } from "../../agent/agents.ts";
import type { Config } from "../../config/setting.ts";
import { type Fields, valueAt } from "../../core/values.ts";
import { asFiniteNumber } from "../values/numbers.ts";

const USUAL_TURNS_AT_ONCE = 8;

export const resolveDefaultAgentId = (cfg: Config): string => listAgents(cfg)[0].id;

export const listAgentIds = (cfg: Config): string[] => listAgents(cfg).map(({ id }) => id);

export const resolveAgentConfig = (cfg: Config, agentId: string): Fields | undefined =>
  listAgents(cfg).find(({ id }) => id === agentId.toLowerCase())?.fields;

export const resolveHumanDelayConfig = (cfg: Config, agentId: string): unknown =>
  resolveAgentConfig(cfg, agentId)?.humanDelay ?? valueAt(cfg, ["agents", "defaults", "humanDelay"]);

/** How many messages a channel should hand in at once, by `agents.defaults.maxConcurrent`. */
export function resolveAgentMaxConcurrent(cfg?: Config): number {
  const configured = asFiniteNumber(valueAt(cfg, ["agents", "defaults", "maxConcurrent"]));
  return Math.max(1, Math.floor(configured ?? USUAL_TURNS_AT_ONCE));
}
