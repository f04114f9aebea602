import { mkdirSync, readdirSync, realpathSync } from "node:fs";
import path from "node:path";
import { listAgents, workspaceDirOf } from "../../agent/agents.ts";
import type { Paths } from "../../config/paths.ts";
import { Problem } from "../../core/errors.ts";
import { DIST_DIR } from "../../host/dist.ts";
import type { Host } from "../../host/host.ts";
import { pluginFolders } from "../discover.ts";
import { pluginsOf } from "../manager.ts";
import type { PluginPlan } from "../plan.ts";
import type { Restrictions } from "./child/guards.ts";
import { variablesOf } from "./claims.ts";
import { type FileAccess, isWithin, moduleFoldersOf, realPaths } from "./file-access.ts";
import { permissionFlags } from "./node-flags.ts";
import { PERMISSIONS, type Permission } from "./permissions.ts";
import { hasSandbox, SANDBOX_PROGRAM, sandboxArguments } from "./sandbox.ts";

/** How to start one plugin's process, and what it is then told of its surroundings. */
export interface Launch {
  command: string[];
  env: NodeJS.ProcessEnv;
  cwd: string;
  paths: Paths;
  cacheDir: string;
  isSandboxed: boolean;
  restrictions?: Restrictions;
}

const CHILD_PROGRAM = path.join(DIST_DIR, "plugin-process.cjs");
const INSTALL_DIR = path.dirname(DIST_DIR);
const HARMLESS_VARIABLES = /^(?:PATH|HOME|LANG|LANGUAGE|LC_\w+|TZ|SYSTEMROOT)$/i;

export async function planLaunch(host: Host, plan: PluginPlan, cacheDir: string): Promise<Launch> {
  const granted = plan.confinement?.permissions;
  if (granted)
    return restrictedLaunch(
      host,
      plan,
      PERMISSIONS.filter((name) => granted.includes(name)),
    );
  const command = [process.execPath, CHILD_PROGRAM];
  return { command, env: process.env, cwd: process.cwd(), paths: host.paths, cacheDir, isSandboxed: false };
}

async function restrictedLaunch(host: Host, plan: PluginPlan, permissions: Permission[]): Promise<Launch> {
  const { plugin } = plan;
  const isSandboxed = await hasSandbox();
  const wantsNetwork = plugin.permissions?.includes("network") ?? true;
  if (!isSandboxed && wantsNetwork && !permissions.includes("network")) {
    const what = `plugins.entries.${plugin.id}.permissions bans the network, and this machine has no sandbox to enforce that`;
    throw new Problem("UNSUPPORTED", what, { fix: 'Install bubblewrap (Linux only), or grant "network".' });
  }

  const [stateDir, cacheDir] = ["plugin-data", "cache/restricted"].map((folder) => {
    const dir = path.join(host.paths.stateDir, folder, encodeURIComponent(plugin.id));
    mkdirSync(dir, { recursive: true, mode: 0o700 });
    return realpathSync.native(dir);
  }) as [string, string];
  if (isSandboxed && permissions.includes("file-write")) {
    // Only a folder that exists can be made read-only.
    for (const [folder] of pluginFolders(host.paths, host.config.current).filter(
      ([, origin]) => origin === "workspace",
    ))
      mkdirSync(folder, { recursive: true, mode: 0o700 });
  }
  const cwd = realpathSync.native(plugin.rootDir);
  const access: FileAccess = { permissions, cacheDir, ...foldersFor(host, cwd, stateDir) };
  const node = [process.execPath, ...permissionFlags(access, isSandboxed), CHILD_PROGRAM];
  const named = variablesOf(plan);
  const variables = Object.entries(process.env).filter(
    ([name]) => HARMLESS_VARIABLES.test(name) || named.includes(name),
  );
  return {
    command: isSandboxed ? [SANDBOX_PROGRAM, ...sandboxArguments(access), "--", ...node] : node,
    env: Object.fromEntries(variables),
    paths: { stateDir, configFile: path.join(stateDir, "openclaw.json") },
    restrictions: { pluginId: plugin.id, permissions, compilerAddons: compilerAddons() },
    ...{ cwd, cacheDir, isSandboxed },
  };
}

function foldersFor(host: Host, rootDir: string, dataDir: string): Omit<FileAccess, "permissions" | "cacheDir"> {
  const { paths, config } = host;
  const secret = realPaths([paths.stateDir, paths.configFile, ...config.files]);
  const isInSecret = (file: string): boolean => secret.some((hidden) => hidden !== file && isWithin(file, hidden));
  const workspaces = listAgents(config.current).map(({ id }) => workspaceDirOf(paths, config.current, id));
  return {
    code: realPaths([process.execPath, ...[INSTALL_DIR, rootDir].flatMap((dir) => [dir, ...moduleFoldersOf(dir)])]),
    secret: secret.filter((file) => !isInSecret(file)),
    shared: realPaths([dataDir, path.join(paths.stateDir, "media"), ...workspaces]).filter(isInSecret),
    trustedCode: realPaths([
      ...pluginFolders(paths, config.current).map(([folder]) => folder),
      ...pluginsOf(host)
        .list()
        .flatMap(({ plan: { plugin } }) => [plugin.rootDir, ...moduleFoldersOf(plugin.rootDir)]),
    ]),
    workspaces: realPaths(workspaces),
  };
}

function compilerAddons(): string[] {
  const folders = realPaths(moduleFoldersOf(INSTALL_DIR).map((dir) => path.join(dir, "@oxc-transform")));
  const files = folders.flatMap((dir) =>
    readdirSync(dir, { recursive: true, encoding: "utf8" }).map((name) => path.join(dir, name)),
  );
  return realPaths(files.filter((file) => file.endsWith(".node"))).map(path.toNamespacedPath);
}
