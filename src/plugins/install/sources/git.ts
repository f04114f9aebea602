import { mkdtemp } from "node:fs/promises";
import path from "node:path";
import { Problem } from "../../../core/errors.ts";
import { copyFolder } from "../copy-folder.ts";
import { git, withoutPassword } from "../programs.ts";
import type { Job, Source } from "../request.ts";

const GIT_SPEC = /^(?:git[:+@]|github:|(?:https?|ssh|file):\/\/)/;
/** A folder's name that an `@` follows. After `://` it would be a user's. */
const NAME_BEFORE_AT = /(?<!^|:\/)\/[^/@:]+(?=@.)/g;

function splitRef(spec: string): [location: string, ref?: string] {
  const [, location, ref] = /^(.+?)#(.+)$/s.exec(spec) ?? [];
  if (location) return [location, ref];
  const name = [...spec.matchAll(NAME_BEFORE_AT)].at(-1);
  if (!name || spec.includes(":", name.index)) return [spec];
  const at = name.index + name[0].length;
  return [spec.slice(0, at), spec.slice(at + 1)];
}

/** Takes a clone URL, `git:HOST/OWNER/REPO`, `git:OWNER/REPO` or `github:OWNER/REPO`, with `#REF` or `@REF`. */
export function parseGitSpec(spec: string): { url: string; ref?: string } {
  const [location, ref] = splitRef(spec.replace(/^(?:git\+|git:(?!\/\/)|github:)/, ""));
  if (/^[\w.-]+@|^\/|^\w+:\/\//.test(location)) return { url: location, ref };
  return { url: `https://${location.split("/").length === 2 ? "github.com/" : ""}${location}`, ref };
}

/** Checks a repository out inside the scratch folder. */
export async function cloneRepository(
  spec: string,
  job: Pick<Job, "scratchDir" | "signal" | "onProgress">,
): Promise<{ dir: string; commit: string }> {
  const { url, ref } = parseGitSpec(spec);
  if (ref?.startsWith("-")) throw new Problem("BAD_INPUT", `"${ref}" is not a branch, a tag or a commit.`);
  const doing = withoutPassword(`Cloning ${url}`);
  job.onProgress?.(doing);
  const name = /([\w-][\w.-]{0,200}?)(?:\/?\.git)?\/*$/.exec(url)?.[1] ?? "plugin";
  const dir = path.join(await mkdtemp(path.join(job.scratchDir, "git-")), name);
  await git(["clone", "--quiet", ...(ref ? [] : ["--depth=1"]), "--", url, dir], job.scratchDir, doing, job);
  if (ref) await git(["checkout", "--quiet", ref, "--"], dir, `Checking out ${ref}`, job);
  return { dir, commit: (await git(["rev-parse", "HEAD"], dir, doing, job)).trim() };
}

export const gitSource: Source = {
  accepts: (spec) => GIT_SPEC.test(spec),
  async fetch(spec, job) {
    if (/\.(?:zip|tgz|tar\.gz)$/i.test(spec)) {
      throw new Problem("BAD_INPUT", "A URL must be that of a git repository", {
        fix: "Download the archive, and install the file.",
      });
    }
    const { dir, commit } = await cloneRepository(spec, job);
    const recorded = withoutPassword(job.pin ? `git:${parseGitSpec(spec).url}#${commit}` : spec);
    if (withoutPassword(spec) !== spec)
      job.notes.push("The login in the URL was not kept. For updates, give git a credential helper.");
    return { source: "git", spec: recorded, integrity: commit, dir: await copyFolder(dir, job.scratchDir) };
  },
};
