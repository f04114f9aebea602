import { LiveConfig } from "../config/live-config.ts";
import { type Paths, resolvePaths } from "../config/paths.ts";
import { Problem } from "../core/errors.ts";
import { Log } from "../core/log.ts";
import { type Awaitable, type Fields, lazy } from "../core/values.ts";
import { readAddress } from "../gateway/address.ts";
import type { GatewayClient } from "../gateway/client.ts";
import type { Host } from "../host/host.ts";
import { SETTINGS } from "../host/settings.ts";
import type { InstallHost } from "../plugins/install/request.ts";

// What a command can work with, from the cheapest to the dearest: the config, a running gateway, a host of its own.

export const paths: Paths = resolvePaths();

/** Warnings and errors go to stderr. */
export const cliLog = lazy((): Log => {
  const log = new Log();
  log.level = "warn";
  log.addSink(({ level, source, message }) => process.stderr.write(`${level} [${source}] ${message}\n`));
  return log;
});

export const cliConfig = lazy(() => new LiveConfig(paths, SETTINGS, cliLog()));

export const installHost = (): InstallHost => ({ paths, config: cliConfig() });

/** The gateway that runs on this state folder, if one does. */
export async function findGateway(): Promise<GatewayClient | undefined> {
  if (!readAddress(paths)) return undefined;
  return (await import("../gateway/client.ts")).GatewayClient.connect(paths);
}

export async function requireGateway(): Promise<GatewayClient> {
  const gateway = await findGateway();
  if (gateway) return gateway;
  throw new Problem("UNREACHABLE", `No gateway is running on ${paths.stateDir}`, {
    fix: 'Start one with "pulseclaw start".',
  });
}

export interface HostOptions {
  /** Loads the enabled plugins too. Their services do not start. */
  plugins?: boolean;
  /** The top-level command that a plugin may have to provide. */
  command?: string;
  /** The plugin that is being looked at, which loads in full. */
  inspected?: string;
}

/** Runs `work` with a host in this process, which is closed afterwards. */
export async function withHost<T>(work: (host: Host) => Awaitable<T>, options: HostOptions = {}): Promise<T> {
  return (await import("./local-host.ts")).withLocalHost(work, options);
}

export type Connection = Pick<GatewayClient, "call" | "onEvent">;

/** Runs `work` on the methods of the running gateway, or else on those of a host in this process. */
export async function withMethods<T>(
  work: (connection: Connection) => Awaitable<T>,
  options?: HostOptions,
): Promise<T> {
  const gateway = await findGateway();
  if (gateway) return work(gateway);
  return withHost(async (host) => work((await import("./local-host.ts")).connectLocally(host)), options);
}

export function callMethod<Answer>(method: string, params?: Fields, options?: HostOptions): Promise<Answer> {
  return withMethods((connection) => connection.call<Answer>(method, params), options);
}
