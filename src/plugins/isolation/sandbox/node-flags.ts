import { readdirSync } from "node:fs";
import path from "node:path";
import { isInside } from "../../../core/files.ts";
import { type FileAccess, foldersAbove, isInAny, realPaths } from "./file-access.ts";

/** These show other processes' environments and memory, and offer second paths to every file. */
const KERNEL_FOLDERS = ["/proc", "/dev", "/sys"];

/** The usual loader of native add-ons asks whether this exists. */
const LIBC_MARKER = "/etc/alpine-release";

const INITIALS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

/** The options that put a process under Node's permission model. In a sandbox, what is secret is out of sight already. */
export function permissionFlags(access: FileAccess, isSandboxed: boolean): string[] {
  const { permissions, code, cacheDir, secret } = access;
  const [mayRead, mayWrite] = [permissions.includes("file-read"), permissions.includes("file-write")];
  const readable = mayRead ? (isSandboxed ? ["*"] : anywhereBut([], access)) : [];
  const writable = mayWrite ? (isSandboxed ? ["*"] : writablePaths(access)) : [];
  // Node's own SQLite opens files without asking the permission model.
  const bansSqlite = !isSandboxed || (mayWrite && !mayRead);
  const knows = (flag: string): boolean => process.allowedNodeEnvironmentFlags.has(flag);
  return [
    knows("--permission") ? "--permission" : "--experimental-permission",
    "--disable-warning=ExperimentalWarning",
    "--disable-warning=SecurityWarning",
    ...allowing("read", [...readable, ...code.flatMap((dir) => within(dir, secret)), cacheDir, LIBC_MARKER]),
    ...allowing("write", [...writable, cacheDir]),
    ...(bansSqlite && knows("--experimental-sqlite") ? ["--no-experimental-sqlite"] : []),
    // The compiler is an add-on. Before any plugin code runs, the process gives up the means to load another.
    "--allow-addons",
    ...(permissions.includes("exec") ? ["--allow-child-process", "--allow-worker", "--allow-wasi"] : []),
  ];
}

function anywhereBut(excluded: string[], { secret, shared }: FileAccess): string[] {
  const inShared = shared.filter((dir) => !isInAny(excluded, dir)).flatMap((dir) => within(dir, excluded));
  return [...within(path.resolve("/"), [...KERNEL_FOLDERS, ...secret, ...excluded]), ...inShared];
}

function writablePaths(access: FileAccess): string[] {
  const { code, trustedCode, signposts, secret, workspaces } = access;
  const fixed = [...code, ...trustedCode, ...signposts];
  const open = workspaces.filter((dir) => !isInAny(fixed, dir) && !secret.includes(dir));
  return [...anywhereBut(fixed, access), ...open.flatMap((dir) => byInitials(dir, [...fixed, ...secret]))];
}

/** A folder, less whatever of `excluded` lies inside it. Node can only allow, so that is done by naming all the rest. */
function within(dir: string, excluded: string[], followsLinks = true): string[] {
  const holdsExcluded = (folder: string): boolean => excluded.some((hidden) => isInside(folder, hidden));
  if (!holdsExcluded(dir)) return [dir];
  return namesIn(dir).flatMap((name) => {
    const file = path.join(dir, name);
    const [real] = realPaths([file]);
    // Node would read these characters as a wildcard and a separator.
    if (!real || /[*,]/.test(name) || isInAny(excluded, real)) return [];
    if (!holdsExcluded(real)) return excluded.includes(file) ? [] : [file];
    if (real === file) return within(file, excluded, followsLinks);
    // Node goes by a path as it is written, so what a link such as macOS's /tmp leads to is named a second time.
    return followsLinks ? within(real, excluded, false).map((each) => path.join(file, path.relative(real, each))) : [];
  });
}

function namesIn(dir: string): string[] {
  try {
    return readdirSync(dir);
  } catch {
    return [];
  }
}

/** Patterns for the files that are yet to be made in a folder which cannot be allowed as a whole. */
function byInitials(dir: string, excluded: string[]): string[] {
  const taken = excluded
    .filter((file) => isInside(dir, file))
    .map((file) => path.relative(dir, file)[0]?.toLowerCase());
  return [...INITIALS].filter((each) => !taken.includes(each.toLowerCase())).map((each) => path.join(dir, `${each}*`));
}

/** Node keeps allowed paths in a prefix tree, whose faults this steers round. */
function allowing(use: "read" | "write", files: string[]): string[] {
  const all = new Set(files);
  const patternFor = (file: string): string => path.join(path.dirname(file), `${path.basename(file)[0]}*`);
  const isCovered = (file: string): boolean =>
    foldersAbove(file).some((dir) => all.has(dir)) ||
    [file, ...foldersAbove(file)].some((each) => patternFor(each) !== file && all.has(patternFor(each)));
  // Node 20 aborts on a path that an earlier one covers or begins with.
  const outermost = all.has("*") ? ["*"] : [...all].filter((file) => !isCovered(file)).sort();
  // Where "a" and "a-b" part ways, "a" itself is forgotten, until a third path branches off there.
  const reminders = outermost.filter((file, at) => outermost[at + 1]?.startsWith(file)).map((file) => `${file}\u0001`);
  return [...outermost, ...reminders].map((file) => `--allow-fs-${use}=${file}`);
}
