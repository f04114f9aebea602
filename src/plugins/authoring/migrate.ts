import { readFileSync } from "node:fs";
import path from "node:path";
import { createTwoFilesPatch, FILE_HEADERS_ONLY } from "diff";
import writeFileAtomic from "write-file-atomic";
import { messageOf, Problem } from "../../core/errors.ts";
import { statOf, visibleEntries } from "../../core/files.ts";
import { rewriteImports } from "./rewrite-imports.ts";
import { readSdkIndex } from "./sdk-index.ts";

const SOURCE_FILE = /\.(?:[cm]?[jt]s|[jt]sx)$/;
const BUILT_FOLDERS = ["dist", "build", "coverage"];
const MAY_BE_DEPRECATED = /\/(?:plugin-sdk(?:\/compat|\/index)?|extension-api)(?:\.js)?["']/;

export interface Migration {
  /** With paths relative to the plugin's folder, as `git apply` takes them. */
  changes: { file: string; diff: string; text: string }[];
  /** What only the author can change, each as `file:line: why`. */
  left: string[];
}

/** Works out how a plugin's sources would leave the deprecated subpaths. It changes nothing. */
export async function planMigration(dir: string): Promise<Migration> {
  if (!statOf(dir)?.isDirectory()) throw new Problem("NOT_FOUND", `There is no folder at ${dir}.`);
  const index = await readSdkIndex();
  const migration: Migration = { changes: [], left: [] };
  for (const file of sourcesIn(dir)) {
    const bytes = readFileSync(path.join(dir, file));
    const source = bytes.toString();
    if (!MAY_BE_DEPRECATED.test(source)) continue;
    try {
      if (!bytes.equals(Buffer.from(source))) throw new Problem("BAD_INPUT", "it is not UTF-8");
      const { text, left } = rewriteImports(file, source, index);
      const layout = { context: 2, headerOptions: FILE_HEADERS_ONLY };
      const diff = createTwoFilesPatch(`a/${file}`, `b/${file}`, source, text, undefined, undefined, layout);
      if (text !== source) migration.changes.push({ file, text, diff });
      migration.left.push(...left.map(({ line, why }) => `${file}:${line}: ${why}`));
    } catch (error) {
      migration.left.push(`${file}: It could not be read: ${messageOf(error)}`);
    }
  }
  return migration;
}

export async function applyMigration(dir: string, { changes }: Migration): Promise<void> {
  for (const { file, text } of changes) await writeFileAtomic(path.join(dir, file), text);
}

function sourcesIn(root: string, folder = ""): string[] {
  return visibleEntries(path.join(root, folder)).flatMap((entry) => {
    const name = path.posix.join(folder, entry.name);
    if (entry.isDirectory()) return BUILT_FOLDERS.includes(name) ? [] : sourcesIn(root, name);
    return entry.isFile() && SOURCE_FILE.test(name) ? [name] : [];
  });
}
