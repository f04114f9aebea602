import type { Config } from "../config/setting.ts";
import { memoize } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { pluginsOf } from "../plugins/manager.ts";
import { buildCatalog, type Skill } from "./catalog.ts";
import { SkillScanner } from "./scan.ts";

/** Folders are looked at again when skills are wanted and the last look is older than this. Nothing watches them. */
const FRESH_FOR_MS = 1000;

interface Look {
  config: Config;
  staleAt: number;
  skills: Promise<Skill[]>;
}

const libraryOf = memoize((host: Host) => {
  const looks = new Map<string, Look>();
  const scanner = new SkillScanner();
  host.activity.on("broadcast", (event) => {
    if (event !== "plugins.changed") return;
    looks.clear();
    scanner.forgetPlugins();
  });
  return { looks, scanner };
});

export function skillsChanged(host: Host): void {
  libraryOf(host).looks.clear();
}

/** The skills that an agent has now. */
export function usableSkills(host: Host, agentId: string): Promise<Skill[]> {
  const { looks, scanner } = libraryOf(host);
  const config = host.config.current;
  const last = looks.get(agentId);
  if (last?.config === config && performance.now() < last.staleAt) return last.skills;

  const plugins = pluginsOf(host)
    .list()
    .flatMap(({ plan, running }) => (running ? [plan.plugin] : []));
  const skills = buildCatalog({ paths: host.paths, config, plugins, agentId }, scanner).then((all) => {
    for (const { file, error } of all) if (error) host.scope.warn(`The skill ${file} is not used. ${error}`);
    return all.filter(({ whyOff }) => !whyOff);
  });
  looks.set(agentId, { config, skills, staleAt: performance.now() + FRESH_FOR_MS });
  return skills;
}
