import { requireAgent } from "../agent/agents.ts";
import { configuredServers } from "../mcp/configured.ts";
import { surveySkills } from "../skills/survey.ts";
import type { Check, Finding } from "./check.ts";

/** A bundle's servers are reported with its other warnings. */
export const checkMcpServers: Check = ({ paths, config }) =>
  configuredServers(config.current, paths.stateDir).flatMap(({ fault }): Finding[] =>
    fault ? [{ level: "error", problem: fault }] : [],
  );

export const checkSkills: Check = async ({ paths, config }) =>
  (await surveySkills(paths, config.current, requireAgent(config.current).id)).flatMap(({ file, error }): Finding[] =>
    error ? [{ level: "warning", problem: `The skill ${file} is not used. ${error}` }] : [],
  );
