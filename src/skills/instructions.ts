import path from "node:path";
import { readText } from "../config/document.ts";
import type { Skill } from "./catalog.ts";
import { parseMarkdown } from "./front-matter.ts";

const PLACE = /\{baseDir\}|\$\{(?:CLAUDE_)?SKILL_DIR\}|(\$\{(?:CLAUDE_|CURSOR_|CODEX_)?PLUGIN_ROOT\})/g;
/** A price such as `$5.00` or `$10` is not an argument. */
const ARGUMENT = /\$ARGUMENTS(?:\[(\d+)\])?|\$(\d)(?![\d,.]?\d)/g;

/** A skill's text without its front matter, with its folders and, for a command, its arguments filled in. */
export async function instructionsOf(skill: Skill, args?: string): Promise<string> {
  const { body } = await parseMarkdown(readText(skill.file) ?? "");
  const dir = path.dirname(skill.file);
  const placed = body.replaceAll(PLACE, (_, isRoot?: string) => (isRoot ? (skill.pluginDir ?? dir) : dir));
  const text = args === undefined ? placed : withArguments(placed, args);
  return `Skill "${skill.name}". The files that it names are relative to ${dir}\n\n${text}`;
}

/** `$ARGUMENTS` is all of them and `$ARGUMENTS[0]` the first. `$1` is the first too, unless the text also has `$0`. */
function withArguments(text: string, args: string): string {
  const words = Array.from(args.matchAll(/"([^"]*)"|'([^']*)'|\S+/g), (match) => match[1] ?? match[2] ?? match[0]);
  const firstNumber = /\$0(?![\d,.]?\d)/.test(text) ? 0 : 1;
  const filled = text.replaceAll(ARGUMENT, (written, index?: string, number?: string) => {
    if (number !== undefined) return words[Number(number) - firstNumber] ?? written;
    return index === undefined ? args : (words[Number(index)] ?? "");
  });
  return args && !/\$ARGUMENTS(?!\[)/.test(text) ? `${filled}\n\nArguments: ${args}` : filled;
}
