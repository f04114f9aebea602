import path from "node:path";
import { Problem } from "../../core/errors.ts";

export const LARGEST_PLUGIN_BYTES = 1024 ** 3;
const MOST_ENTRIES = 100_000;

export interface Entry {
  /** With `/` between its parts. */
  name: string;
  size: number;
  /** Where a symbolic link points. */
  target?: string;
}

const isAbsolute = (name: string): boolean => /^(?:[\\/]|[a-z]:)/i.test(name);
export const partsOf = (name: string): string[] => name.split(/[\\/]/).filter((part) => part !== "" && part !== ".");

/** The table of contents of an archive or folder, which is checked in full before any of it is written. */
export class Contents {
  readonly entries: Entry[] = [];
  readonly #subject: string;
  #bytes = 0;

  constructor(subject: string) {
    this.#subject = subject;
  }

  add(entry: Entry): void {
    this.checkName(entry.name);
    this.#bytes += entry.size;
    if (this.#bytes > LARGEST_PLUGIN_BYTES) throw this.refusal("it unpacks to more than 1 GiB");
    if (this.entries.push(entry) > MOST_ENTRIES) throw this.refusal(`it has more than ${MOST_ENTRIES} files`);
  }

  checkName(name: string): void {
    if (isAbsolute(name) || partsOf(name).includes("..")) throw this.refusal(`the path "${name}" leads outside it`);
  }

  /** `rootDepth` is how many folders wrap the plugin. */
  checkLinks(rootDepth: number, fix?: string): void {
    // Some file systems ignore case.
    const keyOf = (parts: string[]): string => parts.join("/").normalize().toLowerCase();
    const links = new Set(
      this.entries.filter(({ target }) => target !== undefined).map(({ name }) => keyOf(partsOf(name))),
    );
    for (const { name, target } of links.size > 0 ? this.entries : []) {
      const parts = partsOf(name);
      if (
        parts.some((_, depth) => links.has(keyOf(parts.slice(0, depth)))) ||
        (target === undefined && links.has(keyOf(parts)))
      ) {
        throw this.refusal(`"${name}" would be written through a link`);
      }
      if (target === undefined) continue;
      // A `..` that follows a name may be climbing out of another link.
      const steps = partsOf(target);
      const climbs = steps.lastIndexOf("..") + 1;
      const isPlain = steps.slice(0, climbs).every((step) => step === "..");
      if (isAbsolute(target) || !isPlain || climbs >= parts.length - rootDepth) {
        throw this.refusal(`the link "${name}" points outside it, to ${path.normalize(target)}`, fix);
      }
    }
  }

  refusal(why: string, fix?: string): Problem {
    return new Problem("REFUSED", `${this.#subject} was refused: ${why}.`, { fix });
  }
}
