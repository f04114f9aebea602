import childProcess from "node:child_process";
import dgram from "node:dgram";
import dns from "node:dns";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import net from "node:net";
import { denial } from "../permissions.ts";
import type { Restrictions } from "../rpc/protocol.ts";
import { smoothFileCalls } from "./files.ts";
import { type Action, replaceFunctions } from "./patch.ts";

/** Closes what Node's permission model leaves open, and makes each refusal name the permission that is missing. */
export function guardProcess(restrictions: Restrictions, cacheDir: string): void {
  if (!restrictions.permissions.includes("network")) banNetwork(restrictions);
  if (!restrictions.permissions.includes("exec")) banPrograms(restrictions);
  // Node would pass these on to the programs that the plugin starts, and another version of Node rejects them.
  process.execArgv = [];
  delete process.env.NODE_OPTIONS;
  smoothFileCalls(restrictions, cacheDir);
  syncBuiltinESMExports();
}

function banNetwork({ pluginId }: Restrictions): void {
  const refuse = (): never => {
    throw denial(pluginId, "network", "use the network");
  };
  Object.assign(net.Socket.prototype, { connect: refuse });
  Object.assign(net.Server.prototype, { listen: refuse, _listen2: refuse });
  Object.assign(net, { _createServerHandle: refuse });
  Object.assign(dgram, { Socket: refuse, createSocket: refuse, _createSocketHandle: refuse });
  const resolvers = [dns, dns.Resolver.prototype, dns.promises, dns.promises.Resolver.prototype];
  replaceFunctions(resolvers, /^(?:lookup|resolve|reverse)/, () => refuse);
  Object.assign(globalThis, { fetch: async () => refuse() });
  if ("WebSocket" in globalThis)
    Object.defineProperty(globalThis, "WebSocket", { value: new Proxy(Object, { construct: refuse }) });
}

function banPrograms({ pluginId, compilerAddons }: Restrictions): void {
  const refusing = (action: string) => (): never => {
    throw denial(pluginId, "exec", action);
  };
  replaceFunctions([childProcess], /^(?:exec|spawn|fork)/, () => refusing("run programs"));
  // The gateway would follow a link, say from the workspace to the config, with rights of its own.
  replaceFunctions([fs, fs.promises], /^symlink/, () => refusing("make symbolic links"));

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
