import type { Skill } from "./catalog.ts";

/** The longest description that the Agent Skills format allows, and then ever shorter ones. */
const DESCRIPTION_LENGTHS = [1024, 400, 200, 100, 50, 0];

export function shorten(text: string, length: number): string {
  return text.length <= length ? text : `${text.slice(0, length - 1).replace(/[\uD800-\uDBFF]$/, "")}…`;
}

/** The list for the system prompt. To fit `mostChars`, descriptions shrink before any skill is left out. */
export function listForPrompt(skills: readonly Skill[], mostChars: number, canLoad: boolean): string {
  const lineOf = ({ name, description, file }: Skill, length: number): string =>
    `- ${name}${description && length > 0 ? `: ${shorten(description, length)}` : ""}${canLoad ? "" : ` (${file})`}`;
  let list = "";
  for (const length of DESCRIPTION_LENGTHS) {
    list = skills.map((skill) => lineOf(skill, length)).join("\n");
    if (list.length <= mostChars) break;
  }
  if (list.length > mostChars) {
    const kept = list.slice(0, mostChars).split("\n").slice(0, -1);
    list = [...kept, `There are ${skills.length - kept.length} more.`].join("\n");
  }
  const how = canLoad ? "load it with the `skill` tool, which also searches them" : "read its file";
  return `## Skills\nWhen a request fits one of these skills, ${how}, and follow its instructions.\n${list}`;
}
