import type { Command, CommandCall, CommandOutcome } from "../agent/command.ts";
import type { Caller } from "../core/caller.ts";
import { textOf } from "../core/messages.ts";
import type { Host } from "../host/host.ts";
import { callTool } from "../tools/dispatch.ts";
import type { Skill } from "./catalog.ts";
import { instructionsOf } from "./instructions.ts";
import { usableSkills } from "./library.ts";
import { shorten } from "./prompt.ts";

const LONGEST_DESCRIPTION = 100;

const commandNameOf = (name: string): string => name.toLowerCase().replaceAll(/[^\p{L}\p{N}]+/gu, "-");

async function commandSkills(host: Host, { agentId }: Caller): Promise<Skill[]> {
  return (await usableSkills(host, agentId)).filter(({ isCommand }) => isCommand);
}

export async function skillCommands(host: Host, caller: Caller): Promise<Command[]> {
  return (await commandSkills(host, caller)).map((skill) => ({
    name: commandNameOf(skill.name),
    description: shorten(skill.description, LONGEST_DESCRIPTION),
    acceptsArgs: true,
    run: (call) => invoke(host, skill, call.args, call.caller),
  }));
}

/** `/skill NAME ARGS` reaches any skill, also one whose name is taken by another command. */
export async function runSkillCommand(host: Host, { args, caller }: CommandCall): Promise<CommandOutcome> {
  const skills = await commandSkills(host, caller);
  const [, name, rest = ""] = /^(\S+)\s*(.*)$/s.exec(args) ?? [];
  if (!name) {
    const usages = skills.map((skill) => `/${commandNameOf(skill.name)} ${skill.argumentHint ?? ""}`.trim());
    return { text: usages.join("\n") || "There are no skills." };
  }
  const skill = skills.find((candidate) => commandNameOf(candidate.name) === commandNameOf(name));
  return skill
    ? invoke(host, skill, rest, caller)
    : { text: `There is no skill "${name}". /skill lists them.`, isError: true };
}

async function invoke(host: Host, skill: Skill, args: string, caller: Caller): Promise<CommandOutcome> {
  if (!skill.commandTool) return { prompt: await instructionsOf(skill, args) };
  const params = { command: args, commandName: commandNameOf(skill.name), skillName: skill.name };
  // The skill chose the tool, so the call does not carry the authority of the person who typed the command.
  const result = await callTool(host, { name: skill.commandTool, params, caller: { ...caller, origin: "plugin" } });
  return { text: textOf(result), isError: result.isError };
}
