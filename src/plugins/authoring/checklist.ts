import { readdirSync } from "node:fs";
import path from "node:path";
import validVersion from "semver/functions/valid.js";
import { messageOf } from "../../core/errors.ts";
import { realPathOf } from "../../core/files.ts";
import { describeViolation, findViolation, withDefaults } from "../../core/json-schema.ts";
import { runProgram } from "../../core/run-program.ts";
import { type Awaitable, type Fields, listOf } from "../../core/values.ts";
import { inspectPlugin } from "../../sdk/testing/contract.ts";
import { type PackageJson, readPackageJson } from "../install/package-json.ts";
import { npm } from "../install/programs.ts";
import { readValidPackage } from "../install/vet.ts";
import { readSource } from "../loader/cache.ts";
import { HOST_PACKAGES, isDeprecatedPart, sdkPartOf, suppliedFile } from "../loader/host-modules.ts";
import { type Scan, scanPackage } from "../loader/scan.ts";
import type { PluginPackage } from "../package.ts";
import { findNeeds, withSetupEntry } from "./compatibility.ts";
import { findPublishingFaults, isOwn } from "./published-files.ts";

export interface ChecklistOptions {
  /** The config to load the plugin with. */
  pluginConfig?: Fields;
  /** With `false`, its `test` and `check` scripts are not run. */
  scripts?: boolean;
  offline?: boolean;
  onProgress?(step: string): void;
}

export interface Finding {
  item: string;
  status: "ok" | "warning" | "failed" | "skipped";
  details: string[];
}

interface Subject extends ChecklistOptions {
  plugin: PluginPackage;
  packageJson: PackageJson;
  scan: Scan;
}

interface Outcome {
  errors?: (string | false)[];
  warnings?: (string | false)[];
  skipped?: string;
}

const SCRIPT_TIMEOUT_MS = 30 * 60_000;
const LAST_OUTPUT_LINES = 30;
const PACKAGE_NAME = /^(?:@[^/]+\/)?\w[^/:]*(?=\/|$)/;
const ENTRY_HELPER = /\bdefine\w*Entry\b/;
const ENTRY_ID = /\bdefine\w*Entry\(\{\s*id:\s*["']([^"']+)/;

const CHECKLIST: Record<string, (subject: Subject) => Awaitable<Outcome>> = {
  "package.json": checkPackageJson,
  Manifest: checkManifest,
  Entry: checkEntry,
  Imports: checkImports,
  "Published files": checkPublishedFiles,
  Documentation: checkDocumentation,
  Version: checkVersion,
  Contract: checkContract,
  "npm run check": (subject) => runScript("check", subject),
  "npm test": (subject) => runScript("test", subject),
};
const FOR_NPM: unknown[] = [checkPackageJson, checkPublishedFiles, checkVersion];

/** Goes through what should hold before a plugin is published. It loads the plugin, and runs its scripts. */
export async function validatePlugin(dir: string, options: ChecklistOptions): Promise<Finding[]> {
  const plugin = readValidPackage(realPathOf(dir), "config");
  const scan = await scanPackage(withSetupEntry(plugin));
  const subject = { ...options, plugin, scan, packageJson: readPackageJson(dir) };
  const findings: Finding[] = [];
  for (const [item, check] of Object.entries(CHECKLIST)) {
    const isMoot = plugin.bundle && !subject.packageJson.name && FOR_NPM.includes(check);
    const run = async (): Promise<Outcome> => (isMoot ? { skipped: "This bundle is no npm package." } : check(subject));
    findings.push(findingOf(item, await run().catch((error: unknown) => ({ errors: [messageOf(error)] }))));
  }
  return findings;
}

function findingOf(item: string, { errors = [], warnings = [], skipped }: Outcome): Finding {
  if (skipped) return { item, status: "skipped", details: [skipped] };
  const details = [...errors, ...warnings].filter((text) => text !== false);
  return { item, status: errors.some(Boolean) ? "failed" : details.length > 0 ? "warning" : "ok", details };
}

const isObjectDialect = ({ packageFields }: PluginPackage): boolean => packageFields.type !== undefined;

function checkPackageJson({ plugin, packageJson: { name, dependencies } }: Subject): Outcome {
  const { type, extensions } = plugin.packageFields;
  const isDeclared = plugin.bundle || extensions || ["tool", "hook", "channel"].includes(String(type));
  return {
    errors: [
      !name && 'It has no "name".',
      !isDeclared && 'Its "openclaw" field needs "extensions", or a "type" of tool, hook or channel.',
      ...HOST_PACKAGES.map(
        (host) => host in dependencies && `The gateway supplies "${host}". Move it to devDependencies.`,
      ),
    ],
  };
}

function checkManifest({ plugin }: Subject): Outcome {
  const { manifest, configSchema, bundle } = plugin;
  if (bundle || isObjectDialect(plugin)) return { skipped: "This kind of plugin needs none." };
  return {
    errors: [!manifest.id && 'It needs an openclaw.plugin.json with an "id".'],
    warnings: [!configSchema && 'It has no "configSchema", so its config is not checked and OpenClaw refuses it.'],
  };
}

function checkEntry({ plugin, scan }: Subject): Outcome {
  if (plugin.bundle || isObjectDialect(plugin)) return { skipped: "This kind of plugin has no entry helper." };
  const usesHelper = scan.files.some((file) => ENTRY_HELPER.test(readSource(file)));
  const [, id = plugin.id] = ENTRY_ID.exec(plugin.entryFiles.slice(0, 1).map(readSource).join("")) ?? [];
  return {
    warnings: [
      !usesHelper && "Wrap it in definePluginEntry or defineChannelPluginEntry, which type `api`.",
      id !== plugin.id && `It calls itself "${id}", but runs as "${plugin.id}", which is the manifest's id.`,
    ],
  };
}

async function checkImports({ plugin, packageJson, scan }: Subject): Promise<Outcome> {
  const { errors, lacks } = await findNeeds(plugin);
  const { name, dependencies, optionalDependencies, peerDependencies } = packageJson;
  const shipped = { ...dependencies, ...optionalDependencies, ...peerDependencies };
  const misplaced = scan.imports
    .filter(({ file }) => isOwn(plugin, file))
    .map(({ file, specifier, target }) => {
      const what = `${path.relative(plugin.rootDir, file)} imports "${specifier}"`;
      const part = sdkPartOf(specifier);
      const library = PACKAGE_NAME.exec(specifier)?.[0];
      const isItself = part
        ? part === plugin.id
        : library !== undefined && library === name && target?.type === "source";
      if (isItself) return `${what}, which is the plugin itself. Import its own module by path.`;
      if (part) return isDeprecatedPart(part) && `${what}, which is deprecated. Run "pulseclaw plugins migrate".`;
      if (!library || !target || target.type === "builtin" || suppliedFile(specifier) || library in shipped)
        return false;
      return `${what}, which users will not have. Add it to "dependencies".`;
    });
  return { errors: [...errors, ...misplaced], warnings: lacks };
}

async function checkPublishedFiles({ plugin, scan }: Subject): Promise<Outcome> {
  return { errors: await findPublishingFaults(plugin, scan) };
}

function checkDocumentation({ plugin, packageJson }: Subject): Outcome {
  const hasReadme = readdirSync(plugin.rootDir).some((name) => /^readme(\.\w+)?$/i.test(name));
  return {
    errors: [!hasReadme && "It has no README to say how it is installed and set up."],
    warnings: [!packageJson.repository && 'package.json has no "repository", where users read it and report faults.'],
  };
}

async function checkVersion({ plugin, packageJson, offline, onProgress }: Subject): Promise<Outcome> {
  const { name, version } = packageJson;
  if (!validVersion(String(version))) return { errors: ['package.json needs a "version" such as 1.0.0.'] };
  const stated = plugin.manifest.version ?? version;
  if (stated !== version) return { errors: [`The manifest says ${stated}, and package.json ${version}.`] };
  if (offline || !name || packageJson.private) return { skipped: `The registry was not asked about ${version}.` };
  onProgress?.("Asking the registry");
  try {
    const flags = ["--json", "--fetch-retries=0"];
    const versions = await npm(["view", name, "versions", ...flags], plugin.rootDir, "Asking the registry", {});
    const isTaken = listOf(JSON.parse(versions || "[]")).includes(version);
    return { errors: [isTaken && `${name}@${version} is already published. Raise it with "npm version".`] };
  } catch (error) {
    return messageOf(error).includes("E404") ? {} : { skipped: messageOf(error) };
  }
}

async function checkContract({ plugin, pluginConfig }: Subject): Promise<Outcome> {
  const { configSchema = {}, rootDir } = plugin;
  const lacking = !pluginConfig && findViolation(configSchema, withDefaults(configSchema, {}));
  if (lacking) return { skipped: `It cannot load without --config: ${describeViolation(lacking, "its config")}.` };
  const { faults, registered } = await inspectPlugin({ plugin: rootDir, pluginConfig });
  const isIdle = !plugin.bundle && Object.keys(registered).length === 0;
  return { errors: faults, warnings: [isIdle && "It registers nothing with this config."] };
}

async function runScript(name: string, { plugin, packageJson, scripts, onProgress }: Subject): Promise<Outcome> {
  if (scripts === false) return { skipped: "Scripts were not run." };
  if (!packageJson.scripts[name]) {
    const text = `package.json has no "${name}" script.`;
    return name === "test" && !plugin.bundle ? { errors: [text] } : { skipped: text };
  }
  onProgress?.(`Running its "${name}" script`);
  const options = { cwd: plugin.rootDir, timeoutMs: SCRIPT_TIMEOUT_MS, onOverflow: "truncate" } as const;
  const { code, stdout, stderr } = await runProgram("npm", ["run", name], options);
  return { errors: [code !== 0 && (stdout + stderr).trim().split("\n").slice(-LAST_OUTPUT_LINES).join("\n")] };
}
