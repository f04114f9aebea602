import path from "node:path";
import * as v from "valibot";
import { resolveUserPath } from "../../config/paths.ts";
import { optionalText, section } from "../../config/setting.ts";
import { Problem } from "../../core/errors.ts";
import { statOf } from "../../core/files.ts";
import { parseInput } from "../../core/input.ts";
import { readJsonObject } from "../../dialects/bundle/folder.ts";
import { withoutPassword } from "../install/programs.ts";
import type { Job } from "../install/request.ts";
import { cloneRepository, gitSource } from "../install/sources/git.ts";
import { findMarketplace } from "./known.ts";

/** Where Claude, Codex and Cursor keep the list. */
const LIST_FOLDERS = [".claude-plugin", ".agents/plugins", ".cursor-plugin", "."];

const entrySchema = v.looseObject({
  name: v.string(),
  description: v.fallback(optionalText, undefined),
  version: v.fallback(optionalText, undefined),
});

const listSchema = v.object({
  name: optionalText,
  metadata: section({ pluginRoot: optionalText }),
  plugins: v.array(entrySchema),
});

export type MarketplaceEntry = v.InferOutput<typeof entrySchema>;

export interface Marketplace {
  name: string;
  source: string;
  /** The folder that its entries' relative sources must lie in. */
  rootDir: string;
  /** Where sources that are bare names are, from `rootDir`. */
  pluginRoot: string;
  entries: MarketplaceEntry[];
}

/** What the user typed, in a form that means the same from any folder. */
function sourceOf(given: string, { host }: Job): string {
  const known = findMarketplace(host.paths, given);
  if (known) return known.source;
  if (gitSource.accepts(given)) return given;
  const [place = given, ref] = given.split("#");
  const local = resolveUserPath(place);
  if (statOf(local)) {
    const isBareRepository = statOf(path.join(local, "HEAD")) && statOf(path.join(local, "objects"));
    return ref || isBareRepository ? `git:${local}${ref ? `#${ref}` : ""}` : local;
  }
  if (/^\w[\w.-]*\/[\w.-]+([#@].+)?$/.test(given)) return `github:${given}`;
  throw new Problem("NOT_FOUND", `"${given}" is not a known marketplace, a folder, a git URL or OWNER/REPO`, {
    fix: "See the known ones with `pulseclaw plugins marketplace list`.",
  });
}

function locateList(place: string): { file: string; rootDir: string } | undefined {
  if (!statOf(place)?.isFile()) {
    const file = LIST_FOLDERS.map((folder) => path.join(place, folder, "marketplace.json")).find(statOf);
    return file ? { file, rootDir: place } : undefined;
  }
  const dir = path.dirname(place);
  const folder = LIST_FOLDERS.find((name) => dir.endsWith(path.join(path.sep, name))) ?? ".";
  return { file: place, rootDir: path.resolve(dir, path.relative(folder, ".")) };
}

/** Reads a marketplace, given by its name or its source. A repository is cloned afresh, so nothing is ever stale. */
export async function openMarketplace(given: string, job: Job): Promise<Marketplace> {
  const source = sourceOf(given, job);
  const found = locateList(gitSource.accepts(source) ? (await cloneRepository(source, job)).dir : source);
  const shown = withoutPassword(source);
  if (!found) {
    throw new Problem("NOT_FOUND", `${shown} is not a marketplace: it has no .claude-plugin/marketplace.json`, {
      fix: "If it is a single plugin, use `pulseclaw plugins install`.",
    });
  }
  const { name, metadata, plugins } = parseInput(listSchema, readJsonObject(found.file), `The marketplace ${shown}`);
  const { rootDir } = found;
  return {
    name: name ?? path.basename(rootDir),
    source,
    rootDir,
    pluginRoot: metadata.pluginRoot ?? ".",
    entries: plugins,
  };
}
