import type { Command } from "commander";
import { requireAgent } from "../../agent/agents.ts";
import { Problem } from "../../core/errors.ts";
import type { Skill } from "../../skills/catalog.ts";
import { shorten } from "../../skills/prompt.ts";
import { surveySkills } from "../../skills/survey.ts";
import { cliConfig, paths } from "../context.ts";
import { show } from "../output.ts";

interface Options {
  agent?: string;
  eligible?: boolean;
  json?: boolean;
}

/** Its variables are left out, since they hold keys. */
const recordOf = ({ name, description, source, file, argumentHint, isCommand, isListed, whyOff, idleKeys }: Skill) => ({
  ...{ name, description, source, argumentHint, whyOff, idleKeys },
  filePath: file,
  eligible: !whyOff,
  userInvocable: isCommand,
  modelVisible: isListed && !whyOff,
});

type SkillRecord = ReturnType<typeof recordOf>;

async function records({ agent }: Options): Promise<SkillRecord[]> {
  const config = cliConfig().current;
  return (await surveySkills(paths, config, requireAgent(config, agent).id)).map(recordOf);
}

export function define(skills: Command): void {
  const subcommand = (usage: string, description: string): Command =>
    skills
      .command(usage)
      .description(description)
      .option("--agent <id>", "whose skills")
      .option("--json", "print JSON");

  subcommand("list", "List the skills, and why any is off")
    .option("--eligible", "leave out those that are off")
    .action(async (options: Options) => {
      const shown = (await records(options)).filter(({ eligible }) => eligible || !options.eligible);
      const none = "There are no skills. Put one in the workspace's skills folder, or install a bundle.";
      show({ skills: shown }, options, () => (shown.length > 0 ? shown.map(describeBriefly) : [none]));
    });

  subcommand("info <name>", "Show one skill").action(async (name: string, options: Options) => {
    const namesakes = (await records(options)).filter((skill) => skill.name.toLowerCase() === name.toLowerCase());
    const skill = namesakes.find(({ eligible }) => eligible) ?? namesakes[0];
    if (!skill) throw new Problem("NOT_FOUND", `There is no skill "${name}"`, { fix: 'See "pulseclaw skills list".' });
    show(skill, options, describeFully);
  });
}

function describeBriefly({ name, source, description, whyOff }: SkillRecord): string {
  return `${name} | ${source} | ${whyOff ? `off: ${whyOff}` : shorten(description, 100)}`;
}

function describeFully(skill: SkillRecord): string[] {
  return [
    `${skill.name}: ${skill.description}`,
    `  Status:   ${skill.whyOff ? `off: ${skill.whyOff}` : "ready"}`,
    `  File:     ${skill.filePath} (${skill.source})`,
    `  Command:  ${skill.userInvocable ? `/skill ${skill.name} ${skill.argumentHint ?? ""}`.trim() : "none"}`,
    `  Listed:   ${skill.modelVisible ? "in the model's prompt" : "no"}`,
    ...(skill.idleKeys?.length ? [`  Not used: ${skill.idleKeys.join(", ")}`] : []),
  ];
}
