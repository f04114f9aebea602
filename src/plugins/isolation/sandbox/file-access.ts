import { existsSync, mkdirSync, readlinkSync, realpathSync } from "node:fs";
import path from "node:path";
import { listAgents, workspaceDirOf } from "../../../agent/agents.ts";
import { resolveUserPath } from "../../../config/paths.ts";
import type { Config } from "../../../config/setting.ts";
import { systemCodeOf } from "../../../core/errors.ts";
import { isInside, realPathOf } from "../../../core/files.ts";
import { valueAt } from "../../../core/values.ts";
import { DIST_DIR } from "../../../host/dist.ts";
import type { Host } from "../../../host/host.ts";
import { placesOfPlugins } from "../../../workspace/code-places.ts";
import { pluginFolders } from "../../discover.ts";
import { pluginsOf } from "../../manager.ts";
import type { PluginPackage } from "../../package.ts";
import type { Permission } from "../permissions.ts";

export const INSTALL_DIR = path.dirname(DIST_DIR);

/** Which files a restricted plugin's process can reach. No folder on any of these paths is a link. */
export interface FileAccess {
  permissions: readonly Permission[];
  /** Code that it runs: always readable, and never writable. */
  code: string[];
  /** Its compiled code: always readable and writable. */
  cacheDir: string;
  /** Its `stateDir`. */
  dataDir: string;
  /** The gateway's config, credentials and database, which no permission opens. */
  secret: string[];
  /** Folders inside `secret` that `file-read` and `file-write` do open. */
  shared: string[];
  /** Code that the gateway runs with full trust, which `file-write` must not change. */
  trustedCode: string[];
  /** Where the gateway's own tools work, so `file-write` must not swap one for a link. */
  workspaces: string[];
  /** Links and missing names on the way to all these. Whoever could replace or make one would choose where it leads. */
  signposts: string[];
}

export const isInAny = (folders: readonly string[], file: string): boolean =>
  folders.some((folder) => isInside(folder, file));

/** The real paths of those that exist, once each. */
export function realPaths(files: readonly string[]): string[] {
  return [...new Set(files.filter((file) => existsSync(file)).map((file) => realpathSync.native(file)))];
}

/** Nearest first, up to the root. */
export function foldersAbove(file: string): string[] {
  const parent = path.dirname(file);
  return parent === file ? [] : [parent, ...foldersAbove(parent)];
}

/** Every `node_modules` folder in which Node would look for an import made in `dir`. */
export const moduleFoldersOf = (dir: string): string[] =>
  [dir, ...foldersAbove(dir)].map((each) => path.join(each, "node_modules"));

/** Works out what a plugin may reach, and makes the folders that must exist for that to hold. */
export function prepareFileAccess(host: Host, plugin: PluginPackage, permissions: readonly Permission[]): FileAccess {
  const [paths, config] = [host.paths, host.config.current];
  const ownFolder = (under: string): string =>
    makeFolder(path.join(paths.stateDir, under, encodeURIComponent(plugin.id)));
  const [dataDir, cacheDir] = [ownFolder("plugin-data"), ownFolder("cache/restricted")];
  const workspaces = listAgents(config).map(({ id }) => workspaceDirOf(paths, config, id));
  const mayWrite = permissions.includes("file-write");
  if (mayWrite) {
    // Were these missing, they would be signposts, and nothing could be made beside them.
    const inWorkspace = pluginFolders(paths, config).filter(([, origin]) => origin === "workspace");
    for (const folder of [...workspaces, ...inWorkspace.map(([each]) => each)]) makeFolder(folder);
  }

  const secrets = [paths.stateDir, ...host.config.files, ...secretProviderFiles(config, "path")];
  const realSecrets = realPaths(secrets);
  const isInSecret = (file: string): boolean => realSecrets.some((other) => other !== file && isInside(other, file));
  const secret = realSecrets.filter((file) => !isInSecret(file));
  const shared = realPaths([dataDir, path.join(paths.stateDir, "media"), ...workspaces]).filter(isInSecret);
  const isInReach = (file: string): boolean => !isInSecret(file) || isInAny(shared, file);
  const trusted = mayWrite ? [...placesOfPlugins(host), ...secretProviderFiles(config, "command")] : [];
  const ownCode = plugin.isLoneFile ? plugin.entryFiles : [plugin.rootDir];
  const packages = [INSTALL_DIR, realPathOf(plugin.rootDir)].flatMap(moduleFoldersOf);
  return {
    ...{ permissions, cacheDir, dataDir, secret, shared },
    code: realPaths([process.execPath, INSTALL_DIR, ...ownCode, ...packages]),
    trustedCode: realPaths(mayWrite ? [...trusted, ...searchedFolders(host)] : []).filter(isInReach),
    workspaces: realPaths(workspaces),
    signposts: signpostsTo(mayWrite ? [...secrets, ...trusted, ...workspaces] : []).filter(isInReach),
  };
}

function makeFolder(dir: string): string {
  mkdirSync(dir, { recursive: true, mode: 0o700 });
  return realpathSync.native(dir);
}

function secretProviderFiles(config: Config, key: "path" | "command"): string[] {
  return Object.values(valueAt(config, ["secrets", "providers"]) ?? {})
    .map((provider) => valueAt(provider, [key]))
    .flatMap((file) => (typeof file === "string" ? resolveUserPath(file) : []));
}

/** Where the gateway looks for programs and for plugins' packages. Most of them do not exist. */
function searchedFolders(host: Host): string[] {
  const roots = realPaths(
    pluginsOf(host)
      .list()
      .map(({ plan }) => plan.plugin.rootDir),
  );
  const programs = (process.env.PATH ?? "").split(path.delimiter).filter((dir) => path.isAbsolute(dir));
  return [...programs, ...roots.flatMap(moduleFoldersOf)];
}

function signpostsTo(files: readonly string[]): string[] {
  const signposts = new Set<string>();
  const ways = new Set(files);
  for (const way of ways) {
    const parent = path.dirname(way);
    ways.add(parent);
    const entry = path.join(realPathOf(parent), path.basename(way));
    if (signposts.has(entry) || !existsSync(parent)) continue;
    try {
      ways.add(path.resolve(path.dirname(entry), readlinkSync(entry)));
      signposts.add(entry);
    } catch (error) {
      if (systemCodeOf(error) === "ENOENT") signposts.add(entry);
    }
  }
  return [...signposts];
}
