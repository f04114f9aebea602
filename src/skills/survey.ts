import type { Paths } from "../config/paths.ts";
import type { Config } from "../config/setting.ts";
import { planPlugins } from "../plugins/plan.ts";
import { buildCatalog, type Skill } from "./catalog.ts";
import { SkillScanner } from "./scan.ts";

/** An agent's skills, on or off, as a gateway would find them. No plugin's code runs. */
export function surveySkills(paths: Paths, config: Config, agentId: string): Promise<Skill[]> {
  const plugins = planPlugins(paths, config).plans.flatMap(({ plugin, status }) =>
    status === "loaded" ? [plugin] : [],
  );
  return buildCatalog({ paths, config, plugins, agentId }, new SkillScanner());
}
