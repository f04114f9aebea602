import {
  accessSync,
  constants,
  type Dirent,
  mkdirSync,
  readdirSync,
  realpathSync,
  renameSync,
  type Stats,
  statSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { attempt } from "./values.ts";

/** Whether `file` is `root` or lies under it. Both are absolute, and links are not followed. */
export function isInside(root: string, file: string): boolean {
  const relative = path.relative(root, file);
  return relative !== ".." && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}

/** Nothing for a path that is missing, closed to us or a loop of links. */
export const statOf = (file: string): Stats | undefined => attempt(() => statSync(file, { throwIfNoEntry: false }));

/** Where a path leads once links are followed, as far as it exists. The rest is kept as written. */
export function realPathOf(file: string): string {
  const real = attempt(() => realpathSync.native(file));
  if (real !== undefined || path.dirname(file) === file) return real ?? file;
  return path.join(realPathOf(path.dirname(file)), path.basename(file));
}

/** A folder's entries by name, without hidden ones and `node_modules`. Anything but a readable folder has none. */
export function visibleEntries(dir: string): Dirent[] {
  const entries = attempt(() => readdirSync(dir, { withFileTypes: true })) ?? [];
  return entries
    .filter(({ name }) => !name.startsWith(".") && name !== "node_modules")
    .sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** The file that would run for a command, by `PATH` or, if it names a path, from `cwd`. */
export function findProgram(command: string, searchPath = process.env.PATH ?? "", cwd = "."): string | undefined {
  const dirs = path.basename(command) === command ? searchPath.split(path.delimiter) : [cwd];
  const endings = process.platform === "win32" ? ["", ".exe", ".cmd", ".bat"] : [""];
  const mayRun = (file: string): boolean =>
    statOf(file)?.isFile() === true && attempt(() => accessSync(file, constants.X_OK) ?? true) === true;
  return dirs.flatMap((dir) => endings.map((ending) => path.resolve(dir, command + ending))).find(mayRun);
}

/** Nobody reads half of a file that is written this way. For the start, which `write-file-atomic` would slow. */
export function replaceFile(file: string, data: string | Buffer, { flush = false, folderMode = 0o700 } = {}): void {
  const draft = `${file}.${process.pid}`;
  mkdirSync(path.dirname(file), { recursive: true, mode: folderMode });
  writeFileSync(draft, data, { flush });
  renameSync(draft, file);
}
