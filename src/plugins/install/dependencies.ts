import { existsSync, statSync } from "node:fs";
import { copyFile, mkdir, rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import { parseDocument, readText } from "../../config/document.ts";
import { Problem } from "../../core/errors.ts";
import { type Fields, valueAt } from "../../core/values.ts";
import { HOST_PACKAGES, suppliedFile } from "../loader/host-modules.ts";
import { copyFolder } from "./copy-folder.ts";
import { type PackageJson, readPackageJson } from "./package-json.ts";
import { npm, withoutPreparing } from "./programs.ts";
import type { Fetched, Job } from "./request.ts";

type Ranges = Record<string, string>;

const INSTALL_SCRIPTS = ["preinstall", "install", "postinstall"];
const LOCK_FILES = ["npm-shrinkwrap.json", "package-lock.json"];

const writeManifest = (dir: string, fields: Fields): Promise<void> =>
  writeFile(path.join(dir, "package.json"), JSON.stringify(fields));
const withoutHost = (ranges: Ranges): Ranges =>
  Object.fromEntries(Object.entries(ranges).filter(([name]) => !HOST_PACKAGES.includes(name)));

/** A plugin has no parent package to bring its peers, so it needs those too. */
function requiredBy({ dependencies, peerDependencies, peerDependenciesMeta }: PackageJson): Ranges {
  const peers = Object.entries(peerDependencies).filter(
    ([name]) => !peerDependenciesMeta[name]?.optional && !suppliedFile(name),
  );
  return withoutHost({ ...Object.fromEntries(peers), ...dependencies });
}

/**
 * Gives a fetched plugin its `node_modules`. npm runs in a folder of ours, so it never sees the plugin's `.npmrc`,
 * workspaces or development dependencies. Returns the packages whose install scripts were held back.
 */
export async function installDependencies({ dir, originalDir = dir }: Fetched, job: Job): Promise<string[]> {
  const manifest = readPackageJson(dir);
  const [required, optional] = [requiredBy(manifest), withoutHost(manifest.optionalDependencies)];
  const names = Object.keys({ ...required, ...optional });
  const allowed = job.allowScripts ?? [];
  const modules = path.join(dir, "node_modules");
  const scripted: string[] = [];

  if (names.some((name) => allowed.length > 0 || !existsSync(path.join(modules, name, "package.json")))) {
    job.onProgress?.(`Installing ${names.length} ${names.length === 1 ? "dependency" : "dependencies"}`);
    const project = path.join(job.scratchDir, "project");
    await mkdir(project);
    await writeManifest(project, {
      dependencies: await withLocalCopies(required, originalDir, project),
      optionalDependencies: optional,
      overrides: await standInsForHost(project),
    });
    for (const name of LOCK_FILES)
      if (existsSync(path.join(dir, name))) await copyFile(path.join(dir, name), path.join(project, name));
    if (existsSync(modules)) await rename(modules, path.join(project, "node_modules"));

    await npm(
      ["install", "--omit=dev", "--legacy-peer-deps", "--install-links"],
      project,
      "Installing the dependencies",
      { signal: job.signal, env: await withoutPreparing(project) },
    );
    scripted.push(...withInstallScripts(project));
    const toBuild = scripted.filter((name) => allowed.includes(name));
    if (toBuild.length > 0) {
      job.onProgress?.(`Building ${toBuild.join(", ")}`);
      await npm(["rebuild", "--ignore-scripts=false", ...toBuild], project, `Building ${toBuild.join(", ")}`, job);
    }
    if (existsSync(path.join(project, "node_modules"))) await rename(path.join(project, "node_modules"), modules);
    for (const name of HOST_PACKAGES) await rm(path.join(modules, name), { recursive: true, force: true });
  }

  const ownScripts = INSTALL_SCRIPTS.filter((script) => manifest.scripts[script]);
  if (manifest.name && ownScripts.length > 0) {
    scripted.push(manifest.name);
    for (const script of allowed.includes(manifest.name) ? ownScripts : [])
      await npm(["run", script], dir, `The ${script} script`, job);
  }
  for (const name of allowed)
    if (!scripted.includes(name)) job.notes.push(`No package "${name}" has an install script to allow.`);
  return scripted.filter((name) => !allowed.includes(name));
}

/** A dependency may depend on OpenClaw itself, which is hundreds of megabytes. It gets an empty package. */
async function standInsForHost(project: string): Promise<Ranges> {
  const dir = path.join(project, "host");
  await mkdir(dir);
  await writeManifest(dir, { name: "host", version: "0.0.0" });
  return Object.fromEntries(HOST_PACKAGES.map((name) => [name, `file:${dir}`]));
}

/** npm gets a copy of each local folder, in which nothing depends on OpenClaw. */
async function withLocalCopies(ranges: Ranges, base: string, project: string): Promise<Ranges> {
  const result = { ...ranges };
  for (const [index, [name, range]] of Object.entries(ranges).entries()) {
    if (range.startsWith("workspace:")) {
      throw new Problem(
        "PLUGIN_INVALID",
        `The dependency "${name}" is "${range}", which only its author's repository has`,
        {
          fix: "Install a published version of the plugin, or use `pulseclaw plugins link`.",
        },
      );
    }
    if (!/^(?:file:|link:|\.{0,2}\/)/.test(range)) continue;
    let location = path.resolve(base, range.replace(/^(?:file|link):/, ""));
    if (statSync(location, { throwIfNoEntry: false })?.isDirectory()) {
      const manifest = readPackageJson(location);
      const parent = path.join(project, "local", String(index));
      const dependencies = await withLocalCopies(withoutHost(manifest.dependencies), location, parent);
      location = await copyFolder(location, parent);
      await writeManifest(location, { ...manifest, dependencies });
    }
    result[name] = `file:${location}`;
  }
  return result;
}

function withInstallScripts(project: string): string[] {
  const file = path.join(project, "node_modules", ".package-lock.json");
  const packages = Object.entries(valueAt(parseDocument(readText(file) ?? "{}", file), ["packages"]) ?? {});
  const scripted = packages.filter(([, entry]) => valueAt(entry, ["hasInstallScript"]));
  return [...new Set(scripted.map(([location]) => location.replace(/^.*node_modules\//, "")))];
}
