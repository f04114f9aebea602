import path from "node:path";
import { workspaceDirOf } from "../agent/agents.ts";
import { type Paths, resolveUserPath } from "../config/paths.ts";
import { resolveSecret } from "../config/secrets.ts";
import type { Config } from "../config/setting.ts";
import { messageOf } from "../core/errors.ts";
import { findProgram } from "../core/files.ts";
import { listOf } from "../core/values.ts";
import { searchPathOf } from "../exec/settings.ts";
import type { PluginPackage } from "../plugins/package.ts";
import { textField } from "./front-matter.ts";
import { unmetRequirements } from "./requirements.ts";
import type { SkillFile, SkillRoot, SkillScanner } from "./scan.ts";
import { agentSkills, extraSkillDirs, skillEntries } from "./settings.ts";

export interface Skill extends SkillFile, Pick<SkillRoot, "source" | "pluginDir"> {
  /** Why the agent does not get it, if it does not. */
  whyOff?: string;
  /** The variables that the config gives to commands on its behalf. */
  variables: Record<string, string>;
}

export interface CatalogSources {
  paths: Paths;
  config: Config;
  /** The enabled ones, in load order. */
  plugins: readonly PluginPackage[];
  agentId: string;
}

function rootsOfPlugin({ id, rootDir, bundle, manifest }: PluginPackage): SkillRoot[] {
  const from = { source: id, pluginDir: rootDir, boundary: rootDir, nests: bundle?.format === "codex" };
  const declared = listOf(manifest.skills).map((dir) => path.resolve(rootDir, String(dir)));
  return [
    ...(bundle?.skillPaths ?? declared).map((dir): SkillRoot => ({ ...from, path: dir, holds: "skills" })),
    ...(bundle?.commandPaths ?? []).map((dir): SkillRoot => ({ ...from, path: dir, holds: "commands" })),
  ];
}

/** In order of precedence. */
function rootsOf({ paths, config, plugins, agentId }: CatalogSources): SkillRoot[] {
  const workspace = workspaceDirOf(paths, config, agentId);
  const own = (source: string, dir: string): SkillRoot => ({ path: dir, holds: "skills", source });
  return [
    own("workspace", path.join(workspace, "skills")),
    own("workspace", path.join(workspace, ".agents", "skills")),
    own("managed", path.join(paths.stateDir, "skills")),
    ...extraSkillDirs(config).map((dir) => own("extra", resolveUserPath(dir, paths.stateDir))),
    ...plugins.flatMap(rootsOfPlugin),
  ];
}

/** Every skill that an agent could have, with the reason for each that it does not. */
export async function buildCatalog(sources: CatalogSources, scanner: SkillScanner): Promise<Skill[]> {
  const judge = judgeFor(sources);
  const byFile = new Map<string, Skill>();
  const byName = new Map<string, Skill>();
  for (const root of rootsOf(sources)) {
    for (const found of await scanner.scan(root)) {
      if (byFile.has(found.file)) continue;
      // The user's own skill replaces a namesake. Plugins' namesakes are unrelated, so the later one is told apart.
      const isClash = root.pluginDir && byName.get(found.name.toLowerCase())?.pluginDir;
      const name = isClash ? `${root.source}:${found.name}` : found.name;
      const skill = judge({ ...found, name, source: root.source, pluginDir: root.pluginDir, variables: {} });
      const rival = byName.get(name.toLowerCase());
      if (rival) skill.whyOff ??= `${rival.file} has the same name and comes first.`;
      else if (!found.error) byName.set(name.toLowerCase(), skill);
      byFile.set(found.file, skill);
    }
  }
  return [...byFile.values()];
}

function judgeFor({ config, agentId }: CatalogSources): (skill: Skill) => Skill {
  const [entries, chosen] = [new Map(Object.entries(skillEntries(config))), agentSkills(config, agentId)];
  const searchPath = searchPathOf(config, agentId);
  const programs = new Map<string, boolean>();
  const hasProgram = (name: string): boolean => {
    if (!programs.has(name)) programs.set(name, findProgram(name, searchPath) !== undefined);
    return programs.get(name) === true;
  };

  return (skill) => {
    const key = textField(skill.metadata.skillKey) ?? skill.name;
    const entry = entries.get(key);
    const off = (whyOff: string): Skill => ({ ...skill, whyOff });
    if (skill.error) return off(skill.error);
    if (entry?.enabled === false) return off(`skills.entries.${key}.enabled is false.`);
    if (chosen && !chosen.includes(skill.name)) return off(`The "skills" list of agent "${agentId}" leaves it out.`);

    const variables = { ...entry?.env };
    const keyName = textField(skill.metadata.primaryEnv);
    try {
      if (keyName && entry?.apiKey) variables[keyName] = resolveSecret(entry.apiKey, config) ?? "";
    } catch (error) {
      return off(`skills.entries.${key}.apiKey cannot be read: ${messageOf(error)}`);
    }
    const variable = (name: string): string | undefined => process.env[name] || variables[name];
    const unmet = unmetRequirements(skill.metadata, { config, variable, hasProgram });
    return unmet.length > 0 ? off(`It needs ${unmet.join(" and ")}.`) : { ...skill, variables };
  };
}
