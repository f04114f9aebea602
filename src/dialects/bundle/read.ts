import path from "node:path";
import { messageOf } from "../../core/errors.ts";
import { statOf } from "../../core/files.ts";
import { type Fields, trimmedText } from "../../core/values.ts";
import type { BundleFormat } from "../../plugins/bundle.ts";
import { blankPackage, type PluginOrigin, type PluginPackage } from "../../plugins/package.ts";
import { readContents } from "./contents.ts";
import { readJsonObject } from "./folder.ts";

/** In order of precedence. */
const FORMATS: BundleFormat[] = ["codex", "cursor", "claude"];
const BARE_LAYOUT = ["skills", "commands", "agents", "hooks", ".mcp.json", ".lsp.json", "settings.json", "SKILL.md"];
const CODE_ENTRIES = ["index.ts", "index.js", "index.mjs", "index.cjs"];

export const manifestFileOf = (dir: string, format: BundleFormat): string =>
  path.join(dir, `.${format}-plugin`, "plugin.json");

export const markedFormatOf = (dir: string): BundleFormat | undefined =>
  FORMATS.find((format) => statOf(manifestFileOf(dir, format)));

/** A folder of code may well have a `hooks` or `commands` folder of its own. */
function hasBareLayout(dir: string): boolean {
  const has = (name: string): boolean => statOf(path.join(dir, name)) !== undefined;
  return BARE_LAYOUT.some(has) && !CODE_ENTRIES.some(has);
}

const idFrom = (name: string): string =>
  name
    .toLowerCase()
    .replaceAll(/[^a-z0-9._-]+/g, "-")
    .replaceAll(/^[._-]+|(?<![.-])[.-]+$/g, "");

/** Reads a Codex, Claude or Cursor bundle, or gives nothing if the folder is none. It runs no code. */
export function readBundle(dir: string, origin: PluginOrigin): PluginPackage | undefined {
  const format = markedFormatOf(dir) ?? (hasBareLayout(dir) ? "claude" : undefined);
  if (!format) return undefined;
  let manifest: Fields = {};
  try {
    manifest = readJsonObject(manifestFileOf(dir, format));
    return { ...describe(dir, origin, manifest), bundle: readContents(dir, format, manifest) };
  } catch (error) {
    return { ...describe(dir, origin, manifest), error: messageOf(error) };
  }
}

function describe(rootDir: string, origin: PluginOrigin, manifest: Fields): PluginPackage {
  const name = trimmedText(manifest.name) ?? path.basename(rootDir);
  return {
    ...blankPackage(idFrom(name) || idFrom(path.basename(rootDir)) || "bundle", rootDir, origin),
    name: trimmedText(manifest.displayName) ?? name,
    version: trimmedText(manifest.version),
    description: trimmedText(manifest.description),
    format: "bundle",
  };
}
