import { requireAgent } from "../agent/agents.ts";
import { surveyServers } from "../plugins/mcp-servers.ts";
import { surveySkills } from "../skills/survey.ts";
import type { Check, Finding } from "./check.ts";

export const checkMcpServers: Check = ({ paths, config }) =>
  surveyServers(paths, config.current).flatMap(({ plugin, fault }): Finding[] =>
    fault ? [{ level: "error", plugin, problem: fault }] : [],
  );

export const checkSkills: Check = async ({ paths, config }) =>
  (await surveySkills(paths, config.current, requireAgent(config.current).id)).flatMap(({ file, error }): Finding[] =>
    error ? [{ level: "warning", problem: `The skill ${file} is not used. ${error}` }] : [],
  );
