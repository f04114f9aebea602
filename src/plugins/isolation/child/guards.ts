import childProcess from "node:child_process";
import dgram from "node:dgram";
import dns from "node:dns";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import net from "node:net";
import path from "node:path";
import { Problem } from "../../../core/errors.ts";
import { type Fields, isThenable, valueAt } from "../../../core/values.ts";
import { denial, type Permission } from "../permissions.ts";

type Action = (...args: unknown[]) => unknown;

export interface Restrictions {
  pluginId: string;
  permissions: readonly Permission[];
  /** The compiler's add-ons, the only ones that load without `exec`. */
  compilerAddons: readonly string[];
  workspaces: readonly string[];
}

const FILE_DENIALS: Record<string, [Permission, string]> = {
  FileSystemRead: ["file-read", "read"],
  FileSystemWrite: ["file-write", "write"],
};

/** Closes what Node's permission model leaves open, and makes each refusal name the permission that is missing. */
export function guardProcess(restrictions: Restrictions, cacheDir: string): void {
  if (!restrictions.permissions.includes("network")) banNetwork(restrictions);
  if (!restrictions.permissions.includes("exec")) banPrograms(restrictions);
  // Node would pass these on to the programs that the plugin starts, and another version of Node rejects them.
  process.execArgv = [];
  explainFileDenials(restrictions);
  if (restrictions.permissions.includes("file-write")) letWorkspacesBeEnsured(restrictions, cacheDir);
  syncBuiltinESMExports();
}

function banNetwork({ pluginId }: Restrictions): void {
  const refuse = (): never => {
    throw denial(pluginId, "network", "use the network");
  };
  const isLookUp = (name: string): boolean => /^(?:lookup|resolve|reverse)/.test(name);
  Object.assign(net.Socket.prototype, { connect: refuse });
  Object.assign(net.Server.prototype, { listen: refuse, _listen2: refuse });
  Object.assign(net, { _createServerHandle: refuse });
  Object.assign(dgram, { Socket: refuse, createSocket: refuse, _createSocketHandle: refuse });
  for (const owner of [dns, dns.Resolver.prototype, dns.promises, dns.promises.Resolver.prototype]) {
    replaceFunctions(owner, isLookUp, () => refuse);
  }
  Object.assign(globalThis, { fetch: async () => refuse() });
  if ("WebSocket" in globalThis)
    Object.defineProperty(globalThis, "WebSocket", { value: new Proxy(Object, { construct: refuse }) });
}

function banPrograms({ pluginId, compilerAddons }: Restrictions): void {
  const refusing = (action: string) => (): never => {
    throw denial(pluginId, "exec", action);
  };
  replaceFunctions(
    childProcess,
    (name) => /^(?:exec|spawn|fork)/.test(name),
    () => refusing("run programs"),
  );

  // The gateway would follow a link, say from the workspace to the config, with rights of its own.
  for (const owner of [fs, fs.promises])
    replaceFunctions(
      owner,
      (name) => name.startsWith("symlink"),
      () => refusing("make symbolic links"),
    );

  const dlopen = process.dlopen.bind(process);
  const allowed = Object.assign(Object.create(null), Object.fromEntries(compilerAddons.map((file) => [file, true])));
  process.dlopen = (module, file) =>
    typeof file === "string" && allowed[file] ? dlopen(module, file) : refusing("load native add-ons")();

  // A signal could stop the gateway, or open its debugger.
  const internals = process as unknown as { _kill(pid: number, signal: number): number; _debugProcess: Action };
  const [kill, ownPid] = [internals._kill.bind(process), process.pid];
  internals._kill = (pid, signal) => (pid === ownPid ? kill(pid, signal) : refusing("signal other processes")());
  internals._debugProcess = refusing("signal other processes");
}

/** Plugins make sure of a workspace before writing in it, and Node refuses that for a folder that it allows in part. */
function letWorkspacesBeEnsured({ workspaces }: Restrictions, existingDir: string): void {
  const sparing =
    (mkdir: Action): Action =>
    (dir, options, ...rest) => {
      const isThere =
        typeof dir === "string" && valueAt(options, ["recursive"]) && workspaces.includes(path.resolve(dir));
      return mkdir(isThere ? existingDir : dir, options, ...rest);
    };
  for (const owner of [fs, fs.promises]) replaceFunctions(owner, (name) => name.startsWith("mkdir"), sparing);
}

function explainFileDenials({ pluginId, permissions }: Restrictions): void {
  const explain = (error: unknown): unknown => {
    const { code, permission: kind, resource } = (error ?? {}) as Fields;
    const [permission, verb] = (code === "ERR_ACCESS_DENIED" && FILE_DENIALS[String(kind)]) || [];
    if (!permission) return error;
    const action = `${verb} ${resource || "this file"}`;
    return permissions.includes(permission)
      ? new Problem("REFUSED", `Plugin "${pluginId}" may not ${action}: "${permission}" does not reach it.`)
      : denial(pluginId, permission, action);
  };
  const explaining = (action: Action): Action =>
    new Proxy(action, {
      apply(target, self, args: unknown[]) {
        const callback = args.at(-1);
        const told = (error: unknown, ...rest: unknown[]): unknown => (callback as Action)(explain(error), ...rest);
        try {
          const result = Reflect.apply(target, self, typeof callback === "function" ? args.with(-1, told) : args);
          return isThenable(result) ? result.then(undefined, (error) => Promise.reject(explain(error))) : result;
        } catch (error) {
          throw explain(error);
        }
      },
    });
  // A watcher's last argument is a listener, whose identity matters.
  const isOperation = (name: string): boolean => /^[a-z]/.test(name) && !/watch|promises/.test(name);
  for (const owner of [fs, fs.promises]) replaceFunctions(owner, isOperation, explaining);
}

function replaceFunctions(
  owner: object,
  isWanted: (name: string) => boolean,
  replace: (action: Action) => Action,
): void {
  const fields = owner as Fields;
  for (const name of Object.getOwnPropertyNames(owner).filter(isWanted)) {
    if (typeof fields[name] === "function") fields[name] = replace(fields[name] as Action);
  }
}
