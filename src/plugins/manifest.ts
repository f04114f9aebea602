import { existsSync, statSync } from "node:fs";
import path from "node:path";
import * as v from "valibot";
import { parseDocument, readText } from "../config/document.ts";
import { optionalText, textList } from "../config/setting.ts";
import { messageOf, Problem } from "../core/errors.ts";
import { isInside } from "../core/files.ts";
import { parseInput } from "../core/input.ts";
import { type Fields, isRecord, listOf, trimmedText } from "../core/values.ts";
import { readBundle } from "../dialects/bundle/read.ts";
import { blankPackage, type PluginOrigin, type PluginPackage } from "./package.ts";

/** OpenClaw, and the names that it had before. */
const HOST_NAMES = ["openclaw", "moltbot", "clawdbot"];
const USUAL_ENTRIES = ["src/index.ts", "index.ts", "index.js", "index.mjs", "index.cjs"];
export const MODULE_FILE = /(?<!\.d)\.[cm]?[jt]s$/;

const jsonSchema = v.optional(v.record(v.string(), v.unknown()));
const permissions = v.optional(v.array(v.string()));

const Manifest = v.object({
  id: optionalText,
  name: optionalText,
  version: optionalText,
  description: optionalText,
  kind: v.optional(v.union([v.string(), v.array(v.string())])),
  configSchema: jsonSchema,
  channels: textList,
  providers: textList,
  permissions,
});

const PackageFields = v.object({
  type: optionalText,
  displayName: optionalText,
  extensions: textList,
  runtimeExtensions: textList,
  setupEntry: optionalText,
  runtimeSetupEntry: optionalText,
  channel: v.optional(v.object({ id: optionalText })),
  configSchema: jsonSchema,
  permissions,
  multiInstance: v.optional(v.boolean(), false),
  minGatewayVersion: optionalText,
});

/** An id names a folder and a key in the config, so it can be no path. */
export const isPluginId = (id: string): boolean => /^(@[\w.-]+\/)?[\p{L}\p{N}][\p{L}\p{N}_.-]{0,127}$/u.test(id);

/**
 * What the folder or single file at `location` is, read without running it, or nothing if it is no plugin.
 * A plugin that cannot be read comes back with an `error`.
 */
export function readPackage(location: string, origin: PluginOrigin): PluginPackage | undefined {
  const isFile = MODULE_FILE.test(location) && statSync(location, { throwIfNoEntry: false })?.isFile() === true;
  const rootDir = isFile ? path.dirname(location) : location;
  const id = isFile ? path.parse(location).name : path.basename(location);
  const plugin: PluginPackage = { ...blankPackage(id, rootDir, origin), entryFiles: isFile ? [location] : [] };
  try {
    const manifest = readManifest(rootDir);
    if (isFile && !manifest) return { ...plugin, isLoneFile: true };
    const packageJson = readObject(path.join(rootDir, "package.json")) ?? {};
    const packageFields = HOST_NAMES.map((name) => packageJson[name]).find(isRecord);
    const isDeclared = manifest || packageFields?.extensions || packageFields?.type;
    const bundle = isDeclared ? undefined : readBundle(rootDir, origin);
    if (bundle) return bundle;
    if (!isDeclared && !USUAL_ENTRIES.some((file) => existsSync(path.join(rootDir, file)))) return undefined;
    describe(plugin, manifest ?? {}, packageFields ?? {}, packageJson);
  } catch (error) {
    plugin.error = messageOf(error);
  }
  return plugin;
}

function readManifest(rootDir: string): Fields | undefined {
  for (const name of HOST_NAMES) {
    const manifest = readObject(path.join(rootDir, `${name}.plugin.json`));
    if (manifest) return manifest;
  }
  return undefined;
}

function readObject(file: string): Fields | undefined {
  const text = readText(file);
  const value = text === undefined ? undefined : parseDocument(text, file);
  if (value === undefined || isRecord(value)) return value;
  throw new Problem("PLUGIN_INVALID", `${file} must hold an object.`);
}

/** Fills `plugin` in step by step, so that a fault leaves all that could be read, and above all the id. */
function describe(plugin: PluginPackage, manifest: Fields, packageFields: Fields, packageJson: Fields): void {
  const id = trimmedText(manifest.id) ?? trimmedText(packageJson.name)?.replace(/^@[^/]+\//, "") ?? plugin.id;
  if (!isPluginId(id)) {
    throw new Problem("PLUGIN_INVALID", `The id "${id}" in ${plugin.rootDir} is not allowed`, {
      fix: "Use letters, digits, dots, dashes and underscores.",
    });
  }
  Object.assign(plugin, { id, name: id, manifest, packageFields });

  const declared = parseInput(Manifest, manifest, `The manifest in ${plugin.rootDir}`);
  const fields = parseInput(PackageFields, packageFields, `The "openclaw" field of ${plugin.rootDir}/package.json`);
  plugin.name = declared.name ?? fields.displayName ?? id;
  plugin.version = trimmedText(packageJson.version) ?? declared.version;
  plugin.description = declared.description ?? trimmedText(packageJson.description);
  plugin.kinds = listOf(declared.kind ?? fields.type);
  plugin.configSchema = declared.configSchema ?? fields.configSchema;
  plugin.channels = [...new Set([...declared.channels, ...listOf(fields.channel?.id)])];
  plugin.providers = declared.providers;
  plugin.permissions = fields.permissions ?? declared.permissions;
  plugin.multiInstance = fields.multiInstance;
  plugin.minHostVersion = fields.minGatewayVersion;

  const { rootDir } = plugin;
  if (plugin.entryFiles.length > 0) return;
  // A published package names its built files beside its sources. A checkout may have only the sources.
  const entryCount = Math.max(fields.extensions.length, fields.runtimeExtensions.length);
  plugin.entryFiles =
    entryCount > 0
      ? Array.from({ length: entryCount }, (_, at) =>
          firstFile(rootDir, [fields.runtimeExtensions[at], fields.extensions[at]]),
        )
      : [firstFile(rootDir, [trimmedText(packageJson.main), ...USUAL_ENTRIES])];
  if (fields.setupEntry ?? fields.runtimeSetupEntry) {
    plugin.setupEntryFile = firstFile(rootDir, [fields.runtimeSetupEntry, fields.setupEntry]);
  }
}

function firstFile(rootDir: string, candidates: (string | undefined)[]): string {
  const named = candidates.filter((name) => name !== undefined);
  for (const name of named) {
    const file = path.resolve(rootDir, name);
    if (!isInside(rootDir, file)) {
      throw new Problem("PLUGIN_INVALID", `The entry file ${name} lies outside ${rootDir}.`);
    }
    const spellings = MODULE_FILE.test(name)
      ? new Set([file, file.replace(/js$/, "ts")])
      : [`${file}.js`, `${file}/index.ts`, `${file}/index.js`];
    const found = [...spellings].find(existsSync);
    if (found) return found;
  }
  throw new Problem("PLUGIN_INVALID", `${rootDir} has no entry file (looked for ${named.join(", ")})`, {
    fix: 'Build the plugin, or name its entry under "openclaw.extensions" in package.json.',
  });
}
