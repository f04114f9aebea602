import { readdirSync } from "node:fs";
import path from "node:path";
import { isInside } from "../../../core/files.ts";
import { attempt } from "../../../core/values.ts";
import { type FileAccess, isInAny, realPaths } from "./file-access.ts";

// Node's permission model can only allow. With no sandbox to hide a place, it is left out by naming all the rest.

/** These show other processes' environments and memory, and offer second paths to every file. */
const KERNEL_FOLDERS = ["/proc", "/dev", "/sys"];

/** In a pattern, it stands for any character outside ASCII. */
export const NON_ASCII = "\0";
const LETTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._- ";
const INITIALS = `${LETTERS}!"#$%&'()+;=@[]^{}~${NON_ASCII}`;
/** Each letter more costs a pattern for every letter that could follow it. */
const LETTERS_COMPARED = 5;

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
export function within(dir: string, excluded: string[], growing: string[] = [], followsLinks = true): string[] {
  const holdsExcluded = (folder: string): boolean => excluded.some((hidden) => isInside(folder, hidden));
  if (!holdsExcluded(dir)) return [dir];
  const taken = excluded.filter((file) => isInside(dir, file)).map((file) => path.relative(dir, file));
  const existing = (attempt(() => readdirSync(dir)) ?? []).flatMap((name) => {
    const file = path.join(dir, name);
    const [real] = realPaths([file]);
    const isOpen = real !== undefined && !isInAny(excluded, real) && !excluded.includes(file);
    const isWhole = isOpen && !holdsExcluded(real);
    if (!isWhole) taken.push(name);
    // Node would read these characters as a wildcard and a separator.
    if (!isOpen || /[*,]/.test(name)) return [];
    if (isWhole) return [file];
    if (real === file) return within(file, excluded, growing, followsLinks);
    // Node goes by a path as it is written, so what a link such as macOS's /tmp leads to is named a second time.
    const beyond = followsLinks ? within(real, excluded, growing, false) : [];
    return beyond.map((each) => file + each.slice(real.length));
  });
  const future = growing.includes(dir) ? beginningsUnlike(taken) : [];
  return [...existing, ...future.map((beginning) => path.join(dir, `${beginning}*`))];
}

/** The shortest beginnings that none of `names` has, even on a disk that ignores letter case and how accents are written. */
function beginningsUnlike(names: string[]): string[] {
  const taken = names
    .flatMap((name) => [name.normalize("NFC"), name.normalize("NFD")])
    .map((name) => name.toLowerCase().replace(/^\P{ASCII}/u, NON_ASCII));
  const extend = (start: string): string[] =>
    [...(start ? LETTERS : INITIALS)].flatMap((letter) => {
      const beginning = start + letter;
      if (!taken.some((name) => name.startsWith(beginning.toLowerCase()))) return beginning;
      const goesOn = letter !== NON_ASCII && !/[A-Z]/.test(beginning.slice(1)) && beginning.length < LETTERS_COMPARED;
      return goesOn ? extend(beginning) : [];
    });
  return extend("");
}
