import { createHash } from "node:crypto";
import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import { commandEnvironment, listWorkspaces } from "openclaw/plugin-sdk/host-calls";
import { isInside, Problem, realPathOf, resolveUserPath, statOf } from "openclaw/plugin-sdk/plugin-kit";
import { fill, hasReference } from "../language/references.ts";
import type { Run } from "./run.ts";
import { surveyOf, textOf } from "./survey.ts";

// A person who trusts a workflow trusts the code that it runs. Where a model could have changed that code, it is
// looked at again. No one can tell what a script will load, so all the code that lies near it counts.

/** A hash of each script's content, by its real path. */
export type Scripts = Record<string, string>;

/** Where a run's code may come from, as far as it is in a workspace. */
export interface CodePlaces {
  /** The scripts that its commands name, and that those name. */
  files: string[];
  folders: string[];
}

const MOST_ENTRIES = 200_000;
const LARGEST_SCRIPT_BYTES = 4 * 1024 * 1024;

/** Programs that run a file of any name as code. */
const INTERPRETER =
  /^(\.|source|(ba|da|k|z|fi)?sh|pwsh|[gm]?awk|sed|jq|python[\d.]*|node|deno|bun|tsx|ts-node|ruby|perl|php|lua|Rscript|osascript)$/;
/** Programs that find code in their folder without being told of it. */
const LOADER =
  /^(python[\d.]*|pip3?|pytest|uv|poetry|tox|node|np[mx]|pnpm|yarn|deno|bun|tsx|ts-node|ruby|rake|bundle|php|composer|lua|Rscript|g?make|cmake|just|task|go|cargo|java|mvn|gradle|dotnet|docker|ansible-playbook|terraform)$/;
const CODE_FILE =
  /\.((ba|k|z)?sh|fish|ps1|awk|py|pth|[cm]?[jt]sx?|rb|p[lm]|php|lua|r|go|rs|c|cc|cpp|h|java|kts?|gradle|cs|csproj|mk|cmake|tf|toml|ini|cfg)$|^(\.?\w+rc|\.env|\.Rprofile|(gnu)?makefile|(just|rake|gem|docker)file|(package|deno|composer|tsconfig)\.json|(taskfile|(docker-)?compose)\.ya?ml|requirements\.txt|cmakelists\.txt|pom\.xml|go\.mod)$/i;
/** File tools write nothing in these. */
const CLOSED_FOLDERS = [".git", ".openclaw", "node_modules"];
const WORD = /(?:\$\{[\w-]+\}|[^\s'"`;&|()<>={},])+|[;&|\n]/g;
const QUOTED = /(?<=(['"]))[^'"\n ]* [^'"\n]*(?=\1)/g;

const isNamedLikeCode = (file: string): boolean => CODE_FILE.test(path.basename(file));
const isExecutable = (file: string): boolean => ((statOf(file)?.mode ?? 0) & 0o111) !== 0;
/** On some file systems every file is executable, so that counts only for one without an extension. */
const isCode = (file: string): boolean => isNamedLikeCode(file) || (!path.extname(file) && isExecutable(file));

interface Word {
  word: string;
  /** Whether it may be what an interpreter is told to run. */
  isOperand?: boolean;
  /** Whether it follows `cd`. */
  isFolder?: boolean;
}

/** The words of a command or script that may name a file, each once. */
function wordsIn(text: string): Word[] {
  const words = new Map<string, Word>((text.match(QUOTED) ?? []).map((word) => [word, { word }]));
  let program = "";
  for (const word of text.match(WORD) ?? []) {
    const [isOperand, isFolder] = [INTERPRETER.test(path.basename(program)), program === "cd"];
    if (isOperand || isFolder || /[./]/.test(word) || LOADER.test(word) || isNamedLikeCode(word)) {
      words.set(`${isOperand} ${isFolder} ${word}`, { word, isOperand, isFolder });
    }
    if (!word.startsWith("-")) program = word;
  }
  return [...words.values()];
}

export async function codePlacesOf({ source, cwd, args, caller }: Run): Promise<CodePlaces> {
  const { programs, folders: stepFolders, searchPaths } = surveyOf(source);
  const filled = (text: string): string => fill(text, { args, results: new Map() });
  const bases = new Set([cwd, ...stepFolders.map((folder) => path.resolve(cwd, filled(folder)))]);
  const files = new Set<string>();
  let loadsCode = false;

  const texts = programs.map((program) => ({ text: textOf(program), folder: cwd }));
  for (const { text, folder } of texts) {
    for (const { word, isOperand, isFolder } of wordsIn(text)) {
      loadsCode ||= LOADER.test(path.basename(word));
      for (const base of new Set([folder, ...bases])) {
        const place = resolveUserPath(filled(word), base);
        const stats = statOf(place);
        if (stats?.isDirectory() && isFolder) bases.add(place);
        const isProgram = word.includes("/") && isExecutable(place);
        if (!stats?.isFile() || !(isOperand || isProgram || (isNamedLikeCode(place) && !hasReference(word)))) continue;
        const file = realPathOf(place);
        const script = files.has(file) ? undefined : await scriptTextOf(file);
        if (script !== undefined) texts.push({ text: script, folder: path.dirname(file) });
        files.add(file);
      }
    }
  }

  const workspaces = [...listWorkspaces(), caller.workspaceDir ?? []].flat().map(realPathOf);
  const isWritable = (place: string): boolean => workspaces.some((workspace) => isInside(workspace, place));
  const named = [...files].filter(isWritable);
  const onPath = [commandEnvironment(caller.agentId).PATH ?? "", ...searchPaths.map(filled)]
    .flatMap((searchPath) => searchPath.split(path.delimiter))
    .flatMap((folder) => (folder.startsWith("$") ? [] : [...bases].map((base) => path.resolve(base, folder))));
  const folders = [...named.map((file) => path.dirname(file)), ...onPath, ...(loadsCode ? bases : [])];
  return { files: named, folders: [...new Set([...new Set(folders)].map(realPathOf).filter(isWritable))] };
}

/** Nothing for a compiled program. */
export async function scriptTextOf(file: string): Promise<string | undefined> {
  if ((statOf(file)?.size ?? 0) > LARGEST_SCRIPT_BYTES) return undefined;
  const text = await readFile(file, "utf8").catch(() => "\0");
  return text.includes("\0") ? undefined : text;
}

export function isCodeIn({ files, folders }: CodePlaces, file: string): boolean {
  return files.includes(file) || (isCode(file) && folders.some((folder) => isInside(folder, file)));
}

export async function readScripts({ files, folders }: CodePlaces): Promise<Scripts> {
  const [found, toList] = [new Set(files), new Set(folders)];
  let count = 0;
  for (const folder of toList) {
    for (const entry of await readdir(folder, { withFileTypes: true }).catch(() => [])) {
      const file = path.join(folder, entry.name);
      if (entry.isDirectory() && !CLOSED_FOLDERS.includes(entry.name)) toList.add(file);
      else if (isCode(file) && statOf(file)?.isFile()) found.add(realPathOf(file));
      if (++count <= MOST_ENTRIES) continue;
      throw new Problem("LIMIT_EXCEEDED", `${folders.join(", ")} holds too many files to check the code in it`, {
        fix: "Give the workflow and its scripts a folder of their own, and run it there.",
      });
    }
  }
  const scripts: Scripts = {};
  for (const file of found) scripts[file] = await hashOfFile(file);
  return scripts;
}

async function hashOfFile(file: string): Promise<string> {
  const { size = 0, mtimeMs } = statOf(file) ?? {};
  if (size > LARGEST_SCRIPT_BYTES) return `${size} ${mtimeMs}`;
  const content = await readFile(file).catch(String);
  return createHash("sha256").update(content).digest("base64url");
}

/** Those that are new, or not as they were. */
export function changedScripts(now: Scripts, before: Scripts = {}): string[] {
  return Object.keys(now).filter((file) => now[file] !== before[file]);
}
