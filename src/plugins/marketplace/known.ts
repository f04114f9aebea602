import path from "node:path";
import * as v from "valibot";
import writeFileAtomic from "write-file-atomic";
import { parseDocument, readText } from "../../config/document.ts";
import { type Paths, resolveUserPath } from "../../config/paths.ts";
import { optionalText } from "../../config/setting.ts";
import { withFileLock } from "../../core/file-lock.ts";
import { statOf } from "../../core/files.ts";
import { parseInput } from "../../core/input.ts";

export interface KnownMarketplace {
  name: string;
  /** An absolute path, or what git can clone. */
  source: string;
  addedBy: "user" | "claude";
}

const ownList = v.record(v.string(), v.string());

const claudesList = v.record(
  v.string(),
  v.object({
    installLocation: optionalText,
    source: v.fallback(v.object({ repo: optionalText, url: optionalText, path: optionalText, ref: optionalText }), {}),
  }),
);

const ownFile = ({ stateDir }: Paths): string => path.join(stateDir, "marketplaces.json");

function readList<Schema extends v.GenericSchema>(file: string, schema: Schema): v.InferOutput<Schema> {
  return parseInput(schema, parseDocument(readText(file) ?? "", file), file);
}

export function addedMarketplaces(paths: Paths): KnownMarketplace[] {
  return Object.entries(readList(ownFile(paths), ownList)).map(([name, source]) => ({ name, source, addedBy: "user" }));
}

/** Claude's own checkout is used while it exists, and is only ever read. */
export function claudesMarketplaces(): KnownMarketplace[] {
  const file = resolveUserPath(
    path.join(process.env.CLAUDE_CONFIG_DIR || "~/.claude", "plugins/known_marketplaces.json"),
  );
  return Object.entries(readList(file, claudesList)).map(([name, { installLocation, source }]) => {
    const checkout = installLocation && resolveUserPath(installLocation);
    const repository = source.repo ? `github:${source.repo}` : source.url && `git:${source.url}`;
    const origin = repository ? `${repository}${source.ref ? `#${source.ref}` : ""}` : source.path;
    return { name, source: (checkout && statOf(checkout) ? checkout : (origin ?? checkout)) ?? "", addedBy: "claude" };
  });
}

export function findMarketplace(paths: Paths, name: string): KnownMarketplace | undefined {
  const isIt = (known: KnownMarketplace): boolean => known.name === name;
  return addedMarketplaces(paths).find(isIt) ?? claudesMarketplaces().find(isIt);
}

/** Without a source, it forgets the name. */
export function rememberMarketplace(paths: Paths, name: string, source: string | undefined): Promise<void> {
  const file = ownFile(paths);
  return withFileLock(file, () => {
    const text = JSON.stringify({ ...readList(file, ownList), [name]: source }, null, 2);
    // A clone URL may hold a token.
    return writeFileAtomic(file, `${text}\n`, { mode: 0o600 });
  });
}
