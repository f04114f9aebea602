import { mkdir, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import * as v from "valibot";
import { resolvePaths } from "../../config/paths.ts";
import { optionalText } from "../../config/setting.ts";
import { Problem } from "../../core/errors.ts";
import { isInside, realPathOf, statOf } from "../../core/files.ts";
import { parseInput } from "../../core/input.ts";
import { listOf } from "../../core/values.ts";
import { readJsonObject } from "../../dialects/bundle/folder.ts";
import { manifestFileOf, markedFormatOf } from "../../dialects/bundle/read.ts";
import { copyFolder } from "../install/copy-folder.ts";
import type { Fetched, Job, Source } from "../install/request.ts";
import { cloneRepository } from "../install/sources/git.ts";
import { registrySource } from "../install/sources/registry.ts";
import { findMarketplace } from "./known.ts";
import { type Marketplace, type MarketplaceEntry, openMarketplace } from "./open.ts";

const PREFIX = "marketplace:";
/** `git@host:repository` is a clone address. */
const ENTRY_SPEC = /^(?:marketplace:|(?!git@))(\w[\w.-]*)@(.+)$/;
const ON_THIS_MACHINE = /^(?:git[:+])?(?:\/|file:)/;

/** The parts that an entry may add to its plugin's own manifest. */
const PARTS = ["skills", "commands", "agents", "hooks", "mcpServers", "lspServers", "outputStyles", "rules"];

const placeSchema = v.object({
  path: optionalText,
  repo: optionalText,
  url: optionalText,
  ref: optionalText,
  sha: optionalText,
  package: optionalText,
  version: optionalText,
  registry: v.optional(v.never()),
});

type Place = v.InferOutput<typeof placeSchema>;

/** `NAME@MARKETPLACE` when the marketplace is a known one. Otherwise what follows the `@` is a version. */
export const marketplaceSource: Source = {
  accepts(spec) {
    const [, , marketplace] = ENTRY_SPEC.exec(spec) ?? [];
    // A version does not depend on what Claude's list holds, or on whether it can be read.
    if (!marketplace || /^(latest|[\^~]?\d+(\.\d.*)?)$/.test(marketplace)) return spec.startsWith(PREFIX);
    return spec.startsWith(PREFIX) || findMarketplace(resolvePaths(), marketplace) !== undefined;
  },

  async fetch(spec, job) {
    const [, name, given] = ENTRY_SPEC.exec(spec) ?? [];
    if (!name || !given) throw new Problem("BAD_INPUT", `"${spec}" does not have the form NAME@MARKETPLACE.`);
    const marketplace = await openMarketplace(given, job);
    const entry = marketplace.entries.find((candidate) => candidate.name.toLowerCase() === name.toLowerCase());
    if (!entry) {
      throw new Problem("NOT_FOUND", `The marketplace "${marketplace.name}" has no plugin "${name}"`, {
        fix: `See what it has with \`pulseclaw plugins marketplace list ${given}\`.`,
      });
    }
    const { dir, integrity } = await fetchEntry(marketplace, entry, job);
    await applyEntry(dir, entry);
    const from = findMarketplace(job.host.paths, given) ? given : marketplace.source;
    return { dir, integrity, source: "marketplace", spec: `${PREFIX}${entry.name}@${from}` };
  },
};

function placeOf({ name, source = name }: MarketplaceEntry): Place {
  if (typeof source !== "string") return parseInput(placeSchema, source, `The source of the entry "${name}"`);
  return /^(?:\w+:\/\/|git@|github:)/.test(source) ? { url: source } : { path: source };
}

async function fetchEntry(
  from: Marketplace,
  entry: MarketplaceEntry,
  job: Job,
): Promise<Pick<Fetched, "dir" | "integrity">> {
  const place = placeOf(entry);
  if (place.package)
    return registrySource.fetch(`npm:${place.package}${place.version ? `@${place.version}` : ""}`, job);
  const copy = (rootDir: string, folder: string): Promise<string> => copyWithin(rootDir, folder, entry, job);

  const repository = place.repo ?? place.url;
  if (!repository) {
    const folder = place.path ?? entry.name;
    const underRoot = path.join(from.pluginRoot, folder);
    const isUnderRoot = !path.isAbsolute(folder) && statOf(path.join(from.rootDir, underRoot));
    return { dir: await copy(from.rootDir, isUnderRoot ? underRoot : folder) };
  }
  if (ON_THIS_MACHINE.test(repository.replace(/^github:/, "")) && !ON_THIS_MACHINE.test(from.source)) {
    throw new Problem(
      "REFUSED",
      `The entry "${entry.name}" of a remote marketplace names a repository on this machine.`,
    );
  }
  const revision = place.sha ?? place.ref;
  const url = repository.replace(/^(?:github:|git\+)/, "");
  const { dir, commit } = await cloneRepository(`git:${url}${revision ? `#${revision}` : ""}`, job);
  return { dir: await copy(dir, place.path ?? "."), integrity: commit };
}

async function copyWithin(rootDir: string, folder: string, { name }: MarketplaceEntry, job: Job): Promise<string> {
  const dir = realPathOf(path.resolve(rootDir, folder));
  if (!isInside(realPathOf(rootDir), dir)) {
    throw new Problem("REFUSED", `The path ${folder} of the entry "${name}" leaves its repository.`);
  }
  if (!statOf(dir)?.isDirectory())
    throw new Problem("NOT_FOUND", `The folder ${folder} of the entry "${name}" is missing.`);
  return copyFolder(dir, job.scratchDir);
}

/** An entry may stand in for a manifest or add to it. The installed copy gets the result, and needs no marketplace. */
async function applyEntry(dir: string, entry: MarketplaceEntry): Promise<void> {
  const file = manifestFileOf(dir, markedFormatOf(dir) ?? "claude");
  const parts = PARTS.filter((part) => entry[part] !== undefined);
  if (statOf(file) && parts.length === 0 && entry.strict !== false) return;

  const { name, description, version, strict } = entry;
  const own = strict === false ? {} : readJsonObject(file);
  const joined = parts.map((part) => [part, [...listOf(own[part]), ...listOf(entry[part])]]);
  await mkdir(path.dirname(file), { recursive: true });
  await rm(file, { force: true });
  await writeFile(
    file,
    JSON.stringify({ name, description, version, strict, ...own, ...Object.fromEntries(joined) }, null, 2),
  );
}
