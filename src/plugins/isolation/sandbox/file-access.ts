import { existsSync, mkdirSync, readlinkSync, realpathSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import path from "node:path";
import { listAgents, workspaceDirOf } from "../../../agent/agents.ts";
import { resolveUserPath } from "../../../config/paths.ts";
import type { Config } from "../../../config/setting.ts";
import { systemCodeOf } from "../../../core/errors.ts";
import { isInside, realPathOf } from "../../../core/files.ts";
import { attempt, valueAt } from "../../../core/values.ts";
import { searchPathOf } from "../../../exec/settings.ts";
import { DIST_DIR } from "../../../host/dist.ts";
import type { Host } from "../../../host/host.ts";
import { mediaDirOf } from "../../../media/store.ts";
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
  /** Missing places in which Node would look for a trusted plugin's packages. A sandbox cannot reserve a name. */
  lookedFor: string[];
  /** Folders in which plugins commonly make files, though something that is kept from them lies there too. */
  everyday: string[];
  /** Out of its reach, for the options that Node is started with. */
  optionsFile: string;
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
  const ownPlace = (under: string): string => path.join(paths.stateDir, under, encodeURIComponent(plugin.id));
  const [dataDir, cacheDir] = [makeFolder(ownPlace("plugin-data")), makeFolder(ownPlace("cache/restricted"))];
  const workspaces = listAgents(config).map(({ id }) => workspaceDirOf(paths, config, id));
  const openable = [dataDir, mediaDirOf(paths), ...workspaces];
  // A folder that came into being after the process started would be out of its reach.
  if (permissions.some((name) => name.startsWith("file-"))) for (const dir of openable) makeFolder(dir);

  const secrets = [paths.stateDir, ...host.config.files, ...secretProviderFiles(config, "path")];
  const realSecrets = realPaths(secrets);
  const isInSecret = (file: string): boolean => realSecrets.some((other) => other !== file && isInside(other, file));
  const shared = realPaths(openable).filter(isInSecret);
  const isInReach = (file: string): boolean => !isInSecret(file) || isInAny(shared, file);
  const mayWrite = permissions.includes("file-write");
  const trusted = mayWrite ? prepareCodePlaces(host) : [];
  const searched = mayWrite ? searchedPlaces(host) : [];
  const ownCode = plugin.isLoneFile ? plugin.entryFiles : [plugin.rootDir];
  const packages = [INSTALL_DIR, realPathOf(plugin.rootDir)].flatMap(moduleFoldersOf);
  return {
    ...{ permissions, cacheDir, dataDir, shared },
    secret: realSecrets.filter((file) => !isInSecret(file)),
    code: realPaths([process.execPath, INSTALL_DIR, ...ownCode, ...packages]),
    trustedCode: realPaths([...trusted, ...searched.filter(isPackageFolder)]).filter(isInReach),
    workspaces: realPaths(workspaces),
    signposts: signpostsTo(mayWrite ? [...secrets, ...trusted, ...workspaces] : []).filter(isInReach),
    lookedFor: searched.filter((file) => !existsSync(file) && isInReach(file)),
    everyday: realPaths([...workspaces, homedir(), tmpdir(), path.dirname(paths.stateDir)]),
    optionsFile: `${ownPlace("cache/options")}.${permissions.join("+")}`,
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

const isPackageFolder = (dir: string): boolean => /node_(?:modules|libraries)(?:[\\/]\.bin)?$/.test(dir);

function programFolders({ config: { current } }: Host): string[] {
  return listAgents(current)
    .flatMap(({ id }) => searchPathOf(current, id).split(path.delimiter))
    .filter((dir) => path.isAbsolute(dir));
}

/** The places from which the gateway runs plugins and programs. */
function prepareCodePlaces(host: Host): string[] {
  const [paths, config] = [host.paths, host.config.current];
  const programs = programFolders(host).filter((dir) => !isPackageFolder(dir));
  // Were these missing, they would be signposts, and nothing could be made beside them.
  const inWorkspace = pluginFolders(paths, config).flatMap(([dir, origin]) => (origin === "workspace" ? dir : []));
  const inHome = programs.filter((dir) => isInside(homedir(), dir));
  for (const dir of [...inWorkspace, ...inHome]) attempt(() => makeFolder(dir));
  return [...placesOfPlugins(host), ...programs, ...secretProviderFiles(config, "command")];
}

/** Where Node looks for plugins' packages, and npm has programs looked for. Most of them do not exist. */
function searchedPlaces(host: Host): string[] {
  const roots = pluginsOf(host)
    .list()
    .map(({ plan }) => realPathOf(plan.plugin.rootDir));
  const packages = [...new Set(roots.flatMap(moduleFoldersOf))];
  return [
    ...packages.flatMap((dir) => [dir, path.join(dir, "../package.json")]),
    ...[".node_modules", ".node_libraries"].map((name) => path.join(realPathOf(homedir()), name)),
    ...programFolders(host).filter(isPackageFolder).map(realPathOf),
  ];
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
