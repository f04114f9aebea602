import { lstatSync, type Stats } from "node:fs";
import path from "node:path";
import { systemCodeOf } from "../../core/errors.ts";
import { isInside, realPathOf } from "../../core/files.ts";
import { attempt } from "../../core/values.ts";

const FAULTS = {
  "already-exists": "already exists",
  hardlink: "has another hard link, which may lie outside the root",
  "invalid-path": "is not a path that this call can take",
  "not-empty": "is a folder that is not empty",
  "not-file": "is not a plain file",
  "not-found": "does not exist",
  "outside-workspace": "is outside the root",
  "path-alias": "goes through a link that leads out of the root, or nowhere",
  symlink: "is, or goes through, a symbolic link",
  "too-large": "is larger than maxBytes",
};
export type FsSafeErrorCode = keyof typeof FAULTS;

const SYSTEM_FAULTS: Record<string, FsSafeErrorCode> = {
  EEXIST: "already-exists",
  EISDIR: "not-file",
  ELOOP: "symlink",
  ENOENT: "not-found",
  ENOTDIR: "not-found",
  ENOTEMPTY: "not-empty",
};

/** What the methods of `root` reject with. Plugins tell the causes apart by `code`. */
export class FsSafeError extends Error {
  override readonly name = "FsSafeError";
  readonly code: FsSafeErrorCode;

  constructor(code: FsSafeErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export const faultAt = (file: string, code: FsSafeErrorCode, cause?: unknown): FsSafeError =>
  new FsSafeError(code, `${file} ${FAULTS[code]}.`, { cause });

/** Runs work on a file, and gives the system's errors the codes that plugins expect. */
export async function withFaults<T>(file: string, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    const code = SYSTEM_FAULTS[systemCodeOf(error) ?? ""];
    throw code ? faultAt(file, code, error) : error;
  }
}

export type SymlinkPolicy = "reject" | "follow-parents-within-root" | "follow-within-root";

/**
 * The real place of `name` in `rootDir`, which need not exist. Each step is checked, so none can leave and come back.
 * With `keepsLastLink`, a link at the end is itself the place.
 */
export function locate(rootDir: string, name: string, links: SymlinkPolicy, { keepsLastLink = false } = {}): string {
  if (name.includes("\0")) throw faultAt(JSON.stringify(name), "invalid-path");
  const steps = name.split(SEPARATORS).filter((step) => step !== "" && step !== ".");
  return steps.reduce((folder, step, index) => {
    const place = path.resolve(folder, step);
    const isLast = index === steps.length - 1;
    if (!isInside(rootDir, place)) throw faultAt(name, "outside-workspace");
    if (!isLink(place) || (isLast && keepsLastLink)) return place;
    if (links === "reject" || (isLast && links !== "follow-within-root")) throw faultAt(name, "symlink");
    const real = realPathOf(place);
    if (isLink(real) || !isInside(rootDir, real)) throw faultAt(name, "path-alias");
    return real;
  }, rootDir);
}

const SEPARATORS = path.sep === "/" ? "/" : /[/\\]/;

const isLink = (file: string): boolean => attempt(() => lstatSync(file).isSymbolicLink()) === true;

export function demandPlainFile(file: string, stat: Stats, hardlinks = "reject"): void {
  if (!stat.isFile()) throw faultAt(file, "not-file");
  if (stat.nlink > 1 && hardlinks !== "allow") throw faultAt(file, "hardlink");
}
