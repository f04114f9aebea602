import type { Caller } from "../core/caller.ts";
import { Problem } from "../core/errors.ts";
import { type Fields, memoize } from "../core/values.ts";
import type { Host } from "../host/host.ts";
import { type Tool, type ToolResult, textResult } from "../tools/tool.ts";
import type { Skill } from "./catalog.ts";
import { instructionsOf } from "./instructions.ts";
import { usableSkills } from "./library.ts";
import { listForPrompt, shorten } from "./prompt.ts";
import { skillPromptChars } from "./settings.ts";

const MOST_MATCHES = 20;

const listed = memoize((skills: Skill[]) => skills.filter(({ isListed }) => isListed));

const sectionsOf = memoize((_skills: Skill[]) => new Map<boolean, string>());

const skillsFor = async (host: Host, { agentId }: Caller): Promise<Skill[]> =>
  listed(await usableSkills(host, agentId));

export async function skillsSection(host: Host, caller: Caller, toolNames: readonly string[]): Promise<string> {
  const [skills, canLoad] = [await skillsFor(host, caller), toolNames.includes("skill")];
  if (skills.length === 0 || !(canLoad || toolNames.includes("read"))) return "";
  const mostChars = skillPromptChars(host.config.current);
  // The list of skills is a new one whenever the config changes.
  const sections = sectionsOf(skills);
  if (!sections.has(canLoad)) sections.set(canLoad, listForPrompt(skills, mostChars, canLoad));
  return sections.get(canLoad) ?? "";
}

const toolOf = memoize(
  (host: Host): Tool => ({
    name: "skill",
    description: "Load a skill's instructions by its name, or search the skills by a few words.",
    parameters: { type: "object", properties: { name: { type: "string" }, search: { type: "string" } } },
    groups: ["fs"],
    run: async (params, { caller }) => useSkill(await skillsFor(host, caller), params),
  }),
);

/** The `skill` tool, for an agent that has any. */
export async function skillTools(host: Host, caller: Caller): Promise<Tool[]> {
  return (await skillsFor(host, caller)).length > 0 ? [toolOf(host)] : [];
}

async function useSkill(skills: Skill[], { name, search }: Fields): Promise<ToolResult> {
  if (!name && !search) throw new Problem("BAD_INPUT", 'Give "name" or "search".');
  const skill = skills.find((candidate) => candidate.name.toLowerCase() === String(name).toLowerCase());
  if (skill) return textResult(await instructionsOf(skill));

  const words = String(name || search)
    .toLowerCase()
    .split(/[\s:_-]+/, 50)
    .filter(Boolean);
  const hits = (text: string): number => words.filter((word) => text.toLowerCase().includes(word)).length;
  const lines = skills
    .map((candidate) => ({ candidate, score: 2 * hits(candidate.name) + hits(candidate.description) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .slice(0, MOST_MATCHES)
    .map(({ candidate }) => `- ${candidate.name}: ${shorten(candidate.description, 300)}`);
  const matches = lines.join("\n") || "No skill matches.";
  return name ? { ...textResult(`There is no skill "${name}".\n${matches}`), isError: true } : textResult(matches);
}
