import { isUtf8 } from "node:buffer";
import * as fs from "node:fs";
import path from "node:path";
import { isInside, realPathOf } from "../../../core/files.ts";
import type { Plan } from "./plan.ts";

const LARGEST_REWRITTEN_BYTES = 1024 * 1024;

/** Code that others wrote, and history, stay as they are. */
const VERBATIM_FOLDERS = new Set(["node_modules", ".git", "extensions"]);

/** Plugins are given a link to the host's own package, which Pulseclaw supplies in another way. */
const HOST_PACKAGE = /[\\/]node_modules[\\/](openclaw|clawdbot|moltbot)$/;

/** Copies out of the source so that nothing in the copy leads back to it. */
export class Copier {
  /** The text files in which a path was changed. */
  readonly rewritten: string[] = [];
  readonly #plan: Plan;

  constructor(plan: Plan) {
    this.#plan = plan;
  }

  /** `from` itself is followed if it is a link, so that the copy shares no state with the original. */
  copy(from: string, to: string, { isVerbatim = false } = {}): void {
    fs.mkdirSync(path.dirname(to), { recursive: true });
    this.#copy(from, to, fs.statSync(from), isVerbatim);
  }

  #copy(from: string, to: string, stats: fs.Stats, isVerbatim: boolean): void {
    if (stats.isSymbolicLink()) fs.symlinkSync(this.#linkTarget(from), to);
    else if (stats.isFile()) this.#copyFile(from, to, stats, isVerbatim);
    else if (stats.isDirectory()) {
      fs.mkdirSync(to, { recursive: true, mode: stats.mode | 0o700 });
      const keepsText = isVerbatim || VERBATIM_FOLDERS.has(path.basename(from));
      for (const name of fs.readdirSync(from)) {
        const child = path.join(from, name);
        if (this.#plan.skipped.has(child) || HOST_PACKAGE.test(child)) continue;
        this.#copy(child, path.join(to, name), fs.lstatSync(child), keepsText);
      }
    }
  }

  #copyFile(from: string, to: string, stats: fs.Stats, isVerbatim: boolean): void {
    const bytes = isVerbatim || stats.size > LARGEST_REWRITTEN_BYTES ? undefined : fs.readFileSync(from);
    const text = bytes && isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : "";
    const next = this.#plan.relocation.rewrite(text);
    if (next === text) fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
    else {
      fs.writeFileSync(to, next, { mode: stats.mode });
      this.rewritten.push(path.relative(this.#plan.source.dir, from));
    }
    fs.utimesSync(to, stats.atime, stats.mtime);
  }

  #linkTarget(link: string): string {
    const { source, relocation } = this.#plan;
    const written = fs.readlinkSync(link);
    const target = path.resolve(realPathOf(path.dirname(link)), written);
    const staysInside = !path.isAbsolute(written) && isInside(realPathOf(source.dir), target);
    return staysInside ? written : relocation.rewrite(target);
  }
}
