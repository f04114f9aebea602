import type { Stats } from "node:fs";
import path from "node:path";
import { readText } from "../config/document.ts";
import { messageOf } from "../core/errors.ts";
import { isInside, realPathOf, statOf, visibleEntries } from "../core/files.ts";
import type { Fields } from "../core/values.ts";
import { flagField, parseMarkdown, textField } from "./front-matter.ts";
import { hostMetadata } from "./requirements.ts";

const LARGEST_FILE_BYTES = 1024 * 1024;
const DEEPEST_FOLDER = 5;
/** Tool policy, approvals and the session decide these. */
const IDLE_KEYS = ["allowed-tools", "disallowed-tools", "model", "context", "agent", "hooks"];

/** A place to look for skills. */
export interface SkillRoot {
  path: string;
  /** `commands` holds one skill in each Markdown file, and `skills` one in each folder with a `SKILL.md`. */
  holds: "skills" | "commands";
  /** Whether a skill may hold other skills, as in Codex. Elsewhere what lies in one is its examples and references. */
  nests?: boolean;
  /** `workspace`, `managed`, `extra` or a plugin's id. */
  source: string;
  /** The folder of the plugin that it belongs to. */
  pluginDir?: string;
  /** Links may not lead out of this folder. The user's own folders have none, so skills can be linked into them. */
  boundary?: string;
}

/** What a skill's file says of itself. Its instructions stay on disk until they are wanted. */
export interface SkillFile {
  name: string;
  description: string;
  file: string;
  argumentHint?: string;
  isCommand: boolean;
  isListed: boolean;
  /** The tool that its command calls, in place of the model. */
  commandTool?: string;
  metadata: Fields;
  /** The keys of its front matter that ask for something which is not done here. */
  idleKeys?: string[];
  /** Why it cannot be used. */
  error?: string;
}

function filesIn({ path: top, holds, nests }: SkillRoot): string[] {
  if (/\.md$/i.test(top) && statOf(top)?.isFile()) return [top];
  if (holds === "skills") return skillFilesUnder(top, DEEPEST_FOLDER, { nests, followed: new Set() });
  return visibleEntries(top).flatMap(({ name }) => (/(?<!^readme)\.md$/i.test(name) ? [path.join(top, name)] : []));
}

function skillFilesUnder(dir: string, depthLeft: number, walk: { nests?: boolean; followed: Set<string> }): string[] {
  const entries = visibleEntries(dir);
  const own = entries.flatMap(({ name }) => (name.toLowerCase() === "skill.md" ? [path.join(dir, name)] : []));
  if (depthLeft === 0 || (own.length > 0 && !walk.nests)) return own;
  const deeper = entries.flatMap((entry) => {
    if (entry.isFile()) return [];
    const child = path.join(dir, entry.name);
    if (entry.isSymbolicLink()) {
      if (walk.followed.has(realPathOf(child))) return [];
      walk.followed.add(realPathOf(child));
    }
    return skillFilesUnder(child, depthLeft - 1, walk);
  });
  return [...own, ...deeper];
}

/** Reads the skills under roots, and reads a file again only when it has changed. */
export class SkillScanner {
  readonly #known = new Map<string, { stamp: string; skill: SkillFile }>();
  readonly #ofPlugins = new Map<string, Promise<SkillFile[]>>();

  /** A plugin's folders are taken to stay as they are until `forgetPlugins`. */
  scan(root: SkillRoot): Promise<SkillFile[]> {
    if (!root.pluginDir) return this.#walk(root);
    const key = JSON.stringify(root);
    const skills = this.#ofPlugins.get(key) ?? this.#walk(root);
    this.#ofPlugins.set(key, skills);
    return skills;
  }

  forgetPlugins(): void {
    this.#ofPlugins.clear();
  }

  async #walk(root: SkillRoot): Promise<SkillFile[]> {
    const boundary = root.boundary && realPathOf(root.boundary);
    const skills: SkillFile[] = [];
    for (const file of filesIn(root)) {
      const stats = statOf(file);
      if (!stats?.isFile()) continue;
      const leaves = boundary && !isInside(boundary, realPathOf(file));
      skills.push(leaves ? unusable(file, `It is a link that leaves ${boundary}.`) : await this.#read(file, stats));
    }
    return skills;
  }

  async #read(file: string, { mtimeMs, size }: Stats): Promise<SkillFile> {
    if (size > LARGEST_FILE_BYTES) return unusable(file, "It is larger than 1 MiB.");
    const stamp = `${mtimeMs} ${size}`;
    const known = this.#known.get(file);
    if (known?.stamp === stamp) return known.skill;
    const skill = await readSkill(file).catch((error: unknown) => unusable(file, messageOf(error)));
    this.#known.set(file, { stamp, skill });
    return skill;
  }
}

function nameOfFile(file: string): string {
  const { name, dir } = path.parse(file);
  return name.toLowerCase() === "skill" ? path.basename(dir) : name;
}

function unusable(file: string, error: string): SkillFile {
  return { name: nameOfFile(file), description: "", file, isCommand: false, isListed: false, metadata: {}, error };
}

async function readSkill(file: string): Promise<SkillFile> {
  const { fields, body } = await parseMarkdown(readText(file) ?? "");
  const skill: SkillFile = {
    name: textField(fields.name)?.replace(/ #.*/, "") ?? nameOfFile(file),
    description: textField(fields.description) ?? textField(/^[# ]*(.{0,200})/.exec(body)?.[1]) ?? "",
    file,
    argumentHint: textField(fields["argument-hint"]),
    isCommand: flagField(fields["user-invocable"], true),
    isListed: !flagField(fields["disable-model-invocation"], false),
    commandTool: fields["command-dispatch"] === "tool" ? textField(fields["command-tool"]) : undefined,
    metadata: hostMetadata(fields),
    idleKeys: IDLE_KEYS.filter((key) => key in fields),
  };
  // A slice of a string keeps the whole file in memory, and a copy does not.
  return structuredClone(skill);
}
