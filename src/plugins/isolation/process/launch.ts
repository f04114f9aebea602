import { readdirSync } from "node:fs";
import path from "node:path";
import type { Paths } from "../../../config/paths.ts";
import { Problem } from "../../../core/errors.ts";
import { realPathOf } from "../../../core/files.ts";
import { DIST_DIR } from "../../../host/dist.ts";
import type { Host } from "../../../host/host.ts";
import type { PluginPlan } from "../../plan.ts";
import { PERMISSIONS } from "../permissions.ts";
import type { Restrictions } from "../rpc/protocol.ts";
import { hasSandbox, inSandbox } from "../sandbox/bubblewrap.ts";
import { type FileAccess, INSTALL_DIR, moduleFoldersOf, prepareFileAccess, realPaths } from "../sandbox/file-access.ts";
import { permissionFlags } from "../sandbox/node-flags.ts";
import { variablesOf } from "../vetting/claims.ts";

/** How to start one plugin's process, and what it is then told of its surroundings. */
export interface Launch {
  command: string[];
  /** What the sandbox reads from `FILTER_FD`. */
  filter?: Buffer;
  env: NodeJS.ProcessEnv;
  cwd: string;
  paths: Paths;
  cacheDir: string;
  isSandboxed: boolean;
  restrictions?: Restrictions;
  access?: FileAccess;
}

const CHILD_PROGRAM = path.join(DIST_DIR, "plugin-process.cjs");
const HARMLESS_VARIABLES = /^(?:PATH|HOME|LANG|LANGUAGE|LC_\w+|TZ|SYSTEMROOT)$/i;

export async function planLaunch(host: Host, plan: PluginPlan, cacheDir: string): Promise<Launch> {
  const granted = plan.confinement?.permissions;
  if (granted) return restrictedLaunch(host, plan, granted);
  const command = [process.execPath, CHILD_PROGRAM];
  return { command, env: process.env, cwd: process.cwd(), paths: host.paths, cacheDir, isSandboxed: false };
}

async function restrictedLaunch(host: Host, plan: PluginPlan, granted: string[]): Promise<Launch> {
  const { plugin } = plan;
  const permissions = PERMISSIONS.filter((name) => granted.includes(name));
  const isSandboxed = await hasSandbox();
  const wantsNetwork = plugin.permissions?.includes("network") ?? true;
  if (!isSandboxed && wantsNetwork && !permissions.includes("network")) {
    const what = `plugins.entries.${plugin.id}.permissions bans the network, and this machine has no sandbox to enforce that`;
    throw new Problem("UNSUPPORTED", what, { fix: 'Install bubblewrap (Linux only), or grant "network".' });
  }

  const access = prepareFileAccess(host, plugin, permissions);
  const { dataDir, cacheDir, workspaces } = access;
  const command = [process.execPath, ...permissionFlags(access, isSandboxed), CHILD_PROGRAM];
  const named = variablesOf(plan);
  // Options in the environment would stand in for those that confine it.
  const isGiven = (name: string): boolean =>
    HARMLESS_VARIABLES.test(name) || (named.includes(name) && name !== "NODE_OPTIONS");
  return {
    ...(isSandboxed ? inSandbox(access, command) : { command }),
    ...{ cacheDir, isSandboxed, access },
    env: Object.fromEntries(Object.entries(process.env).filter(([name]) => isGiven(name))),
    cwd: realPathOf(plugin.rootDir),
    paths: { stateDir: dataDir, configFile: path.join(dataDir, "openclaw.json") },
    restrictions: { pluginId: plugin.id, permissions, workspaces, compilerAddons: compilerAddons() },
  };
}

function compilerAddons(): string[] {
  const folders = realPaths(moduleFoldersOf(INSTALL_DIR).map((dir) => path.join(dir, "@oxc-transform")));
  const files = folders.flatMap((dir) =>
    readdirSync(dir, { recursive: true, encoding: "utf8" }).map((name) => path.join(dir, name)),
  );
  return realPaths(files.filter((file) => file.endsWith(".node"))).map(path.toNamespacedPath);
}
