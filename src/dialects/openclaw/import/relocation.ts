import { existsSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";
import { resolveUserPath } from "../../../config/paths.ts";
import { isInside, realPathOf } from "../../../core/files.ts";
import { escapeRegExp } from "../../../sdk/values/strings.ts";
import { type Source, workspacesOf } from "./source.ts";

const HOME_SPELLING = /^(~|\$HOME|\$\{HOME\})/;
/** Not the letters of scripts such as Chinese, whose prose puts no space around a path. */
const IN_A_NAME = String.raw`[\w\p{LC}\p{M}]`;

/** Knows each way in which the source folder's path may be written, and what takes its place. */
export class Relocation {
  readonly #sourceDir: string;
  readonly #targetDir: string;
  readonly #pattern: RegExp;

  constructor(source: Source, targetDir: string) {
    this.#sourceDir = source.dir;
    this.#targetDir = targetDir;
    const spellings = [source.dir, realPathOf(source.dir), ...formerPlaces(source)]
      .flatMap((dir) => [dir, ...["~", "$HOME", `\${HOME}`].flatMap((home) => fromHome(home, dir) ?? [])])
      .map(escapeRegExp);
    this.#pattern = new RegExp(`(?<!${IN_A_NAME}|[.~-])(?:${spellings.join("|")})(?!-|\\.?${IN_A_NAME})`, "gu");
  }

  /** The text, with each path into the source leading into the new state folder. */
  rewrite(text: string): string {
    return text.replaceAll(this.#pattern, (old) => {
      const home = HOME_SPELLING.exec(old)?.[0];
      return (home && fromHome(home, this.#targetDir)) ?? this.#targetDir;
    });
  }

  /** Where a path that OpenClaw wrote down is now, which differs if the folder was moved since. */
  locate(written: string): string {
    return resolveUserPath(
      written.replaceAll(this.#pattern, () => this.#sourceDir),
      this.#sourceDir,
    );
  }
}

function fromHome(home: string, dir: string): string | undefined {
  return isInside(homedir(), dir) ? path.join(home, path.relative(homedir(), dir)) : undefined;
}

/** A backup, or a folder from another machine, still names the place where it was made. */
function formerPlaces(source: Source): string[] {
  const { dir } = source;
  return workspacesOf(source).flatMap((written) => {
    const { dir: parent, base } = path.parse(resolveUserPath(written, dir));
    const isStateDir = /^\.(openclaw|clawdbot|moltbot)/.test(path.basename(parent));
    return isStateDir && existsSync(path.join(dir, base)) ? [parent] : [];
  });
}
