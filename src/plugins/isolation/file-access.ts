import { existsSync, readdirSync, realpathSync } from "node:fs";
import path from "node:path";
import type { Permission } from "./permissions.ts";

/** Which files a restricted plugin's process can reach. All paths are real ones, with no links in them. */
export interface FileAccess {
  permissions: readonly Permission[];
  /** Code that it runs: always readable, and never writable. */
  code: string[];
  /** Its compiled code: always readable and writable. */
  cacheDir: string;
  /** The gateway's config, credentials and database, which no permission opens. */
  secret: string[];
  /** Folders inside `secret` that `file-read` and `file-write` do open. */
  shared: string[];
  /** Code that the gateway runs with full trust, which `file-write` must not change. */
  trustedCode: string[];
  /** Where the gateway's own tools work, so `file-write` must not swap one for a link. */
  workspaces: string[];
}

export const isWithin = (file: string, folder: string): boolean =>
  file === folder || file.startsWith(folder.endsWith(path.sep) ? folder : folder + path.sep);

/** The real paths of those that exist, once each. */
export function realPaths(files: readonly string[]): string[] {
  return [...new Set(files.filter((file) => existsSync(file)).map((file) => realpathSync.native(file)))];
}

/** Every `node_modules` folder in which Node would look for an import made in `dir`. */
export function moduleFoldersOf(dir: string): string[] {
  const parent = path.dirname(dir);
  return [path.join(dir, "node_modules"), ...(parent === dir ? [] : moduleFoldersOf(parent))];
}

/**
 * Everything under `dir` but `excluded`, as a list of paths. Node's permission model can only allow, so a folder is
 * left out by allowing its neighbours, and those of each folder above it.
 */
export function allExcept(excluded: readonly string[], dir: string = path.resolve("/")): string[] {
  return namesIn(dir).flatMap((name) => {
    const file = path.join(dir, name);
    const [real] = realPaths([file]);
    // Node would read these characters as a wildcard and a separator.
    if (!real || /[*,]/.test(name) || excluded.some((hidden) => isWithin(real, hidden))) return [];
    if (!excluded.some((hidden) => isWithin(hidden, real))) return [file];
    return real === file ? allExcept(excluded, file) : [];
  });
}

function namesIn(dir: string): string[] {
  try {
    return readdirSync(dir);
  } catch {
    return [];
  }
}
