import { readdirSync } from "node:fs";
import path from "node:path";
import { attempt } from "../../../core/values.ts";
import { type FileAccess, foldersAbove, isInAny, realPaths } from "./file-access.ts";

// Node's permission model can only allow. With no sandbox to hide a place, it is left out by naming all the rest.

/** These show other processes' environments and memory, and offer second paths to every file. */
const KERNEL_FOLDERS = ["/proc", "/dev", "/sys"];

/** In a pattern, it stands for any character outside ASCII. */
export const NON_ASCII = "\0";
const SMALL = "abcdefghijklmnopqrstuvwxyz0123456789._- ";
const CAPITALS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
/** What can tell a new name from an excluded one, at each position. Every character here costs the process memory. */
const TELLING = [`${SMALL}${CAPITALS}!"#$%&'()+;=@[]^{}~${NON_ASCII}`, SMALL + CAPITALS, SMALL, SMALL, SMALL];
/** After a capital, fewer positions are compared. */
const TELLING_AFTER_CAPITAL = 3;

export const readablePaths = (access: FileAccess): string[] => anywhereBut([], access);

export function writablePaths(access: FileAccess): string[] {
  const { code, trustedCode, signposts, lookedFor } = access;
  return anywhereBut([...code, ...trustedCode, ...signposts, ...lookedFor], access);
}

function anywhereBut(excluded: string[], { secret, shared, everyday }: FileAccess): string[] {
  const inShared = shared.filter((dir) => !isInAny(excluded, dir)).flatMap((dir) => within(dir, excluded, everyday));
  return [...within(path.resolve("/"), [...KERNEL_FOLDERS, ...secret, ...excluded], everyday), ...inShared];
}

/** A folder, less whatever of `excluded` lies inside it. Folders in `growing` also allow names that are yet to be made. */
export function within(top: string, excluded: string[], growing: string[] = []): string[] {
  const shut = new Set(excluded);
  const isShut = (file: string): boolean => [file, ...foldersAbove(file)].some((each) => shut.has(each));
  const ways = new Set(excluded.flatMap((file) => [file, ...foldersAbove(file)]));

  function walk(dir: string, followsLinks: boolean): string[] {
    if (!ways.has(dir)) return [dir];
    const taken = [...ways].filter((way) => path.dirname(way) === dir).map((way) => path.basename(way));
    const names = attempt(() => readdirSync(dir)) ?? [];
    const forks = taken.filter((name) => shut.has(path.join(dir, name)) && isFork(name, names));
    const existing = names.flatMap((name) => {
      const file = path.join(dir, name);
      const [real] = realPaths([file]);
      const isOpen = real !== undefined && !isShut(real) && !shut.has(file);
      if (!isOpen || ways.has(real)) taken.push(name);
      // Node would read these characters as a wildcard and a separator.
      if (!isOpen || /[*,]/.test(name) || forks.some((fork) => name.startsWith(fork))) return [];
      if (!ways.has(real)) return [file];
      if (real === file) return walk(file, followsLinks);
      // Node goes by a path as it is written, so what a link such as macOS's /tmp leads to is named a second time.
      return followsLinks ? walk(real, false).map((each) => path.join(file, each.slice(real.length))) : [];
    });
    const future = growing.includes(dir) ? beginningsUnlike(taken) : [];
    return [...existing, ...future.map((beginning) => path.join(dir, `${beginning}*`))];
  }
  return walk(top, true);
}

/** Node also allows any path at which allowed ones part ways: "key", given "key.old", "key~" and "key2". */
const isFork = (name: string, names: string[]): boolean =>
  new Set(names.filter((each) => each !== name && each.startsWith(name)).map((each) => each[name.length])).size > 1;

/** The shortest beginnings that none of `names` has, even on a disk that ignores letter case and how accents are written. */
function beginningsUnlike(names: string[]): string[] {
  const taken = names
    .flatMap((name) => [name.normalize("NFC"), name.normalize("NFD")])
    .map((name) => name.toLowerCase().replace(/^\P{ASCII}/u, NON_ASCII));
  const extend = (start: string): string[] =>
    [...(TELLING[start.length] ?? "")].flatMap((letter) => {
      const beginning = start + letter;
      if (!taken.some((name) => name.startsWith(beginning.toLowerCase()))) return beginning;
      const wouldFork = taken.includes(beginning.toLowerCase());
      const isLast = wouldFork || (/[A-Z]/.test(beginning) && beginning.length >= TELLING_AFTER_CAPITAL);
      return isLast ? [] : extend(beginning);
    });
  return extend("");
}
