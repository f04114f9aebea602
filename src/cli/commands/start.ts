import { existsSync } from "node:fs";
import { type Command, InvalidArgumentError } from "commander";
import { LiveConfig } from "../../config/live-config.ts";
import { resolveUserPath } from "../../config/paths.ts";
import { formatEntry, Log, type LogEntry, type LogLevel } from "../../core/log.ts";
import { valueAt } from "../../core/values.ts";
import { startGateway } from "../../gateway/server.ts";
import { captureConsole } from "../../host/console.ts";
import type { Host } from "../../host/host.ts";
import { openHost } from "../../host/open.ts";
import { SETTINGS } from "../../host/settings.ts";
import { SETTLE_AFTER_MS, settleProcess } from "../../host/settle.ts";
import { VERSION } from "../../host/versions.ts";
import { keepLogFile } from "../../logs/file.ts";
import { logLevel, logStyle } from "../../logs/settings.ts";
import { protectGateway } from "../../plugins/isolation/faults/protect.ts";
import { pluginsOf } from "../../plugins/manager.ts";
import { statusOf } from "../../plugins/record.ts";
import { paths } from "../context.ts";
import { count, print } from "../output.ts";

interface StartOptions {
  port?: number;
  debug?: boolean;
  verbose?: boolean;
  pluginDev?: string[];
}

export function define(command: Command): void {
  command
    .option("--port <number>", "listen on this port, in place of OPENCLAW_GATEWAY_PORT and gateway.port", parsePort)
    .option("--plugin-dev <folder...>", "load a plugin from this folder, and reload it on every save", addFolder)
    .option("--debug", "log in detail")
    .option("--verbose", "the same as --debug")
    .action(run);
}

const isPort = (text: string): boolean => /^\d+$/.test(text) && Number(text) <= 65_535;

function parsePort(text: string): number {
  if (isPort(text)) return Number(text);
  throw new InvalidArgumentError("It must be a number up to 65535.");
}

/** Compose files also give it as `HOST:PORT`. Kubernetes sets it to a URL for a service of that name, which must not stop the start. */
function portInEnvironment({ scope }: Host): number | undefined {
  const written = process.env.OPENCLAW_GATEWAY_PORT?.trim();
  if (!written) return undefined;
  const port = written.replace(/^(\[.+\]|[^:]+):/, "");
  if (isPort(port)) return Number(port);
  scope.warn(`OPENCLAW_GATEWAY_PORT is "${written}", which is not a port, so gateway.port is used.`);
  return undefined;
}

function addFolder(folder: string, earlier: string[] = []): string[] {
  if (existsSync(resolveUserPath(folder))) return [...earlier, resolveUserPath(folder)];
  throw new InvalidArgumentError("There is no such folder.");
}

/** What can wait until the gateway serves. */
async function settle(host: Host): Promise<void> {
  (await import("../../host/config-warnings.ts")).warnOfIneffective(host);
  settleProcess();
}

async function run({ port, debug, verbose, pluginDev = [] }: StartOptions): Promise<void> {
  const log = new Log();
  keepLogFile(log, paths);
  captureConsole(log);
  const stopSignal = new Promise<string>((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, resolve);
  });

  const host = await openHost(paths, log, readConfigAndPrintLog(log));
  const setLevel = (): LogLevel => (log.level = debug || verbose ? "debug" : logLevel(host.config.current));
  setLevel();
  host.config.onChange(setLevel);
  protectGateway(host);
  pluginsOf(host).options = { devPaths: pluginDev };
  const gateway = await host.scope.run(() => startGateway(host, { port: port ?? portInEnvironment(host) }));
  await greet(host, gateway.url);
  setTimeout(settle, SETTLE_AFTER_MS, host).unref();

  const signal = await stopSignal;
  host.scope.log.info(`Stopping on ${signal}.`);
  await gateway.stop(signal);
}

/** The config says how the log is printed, so what is logged while it is read must wait. */
function readConfigAndPrintLog(log: Log): LiveConfig {
  const early: LogEntry[] = [];
  const stopKeeping = log.addSink((entry) => early.push(entry));
  const config = new LiveConfig(paths, SETTINGS, log);
  const printEntry = (entry: LogEntry): void =>
    print(logStyle(config.current) === "json" ? formatJson(entry) : formatEntry(entry));
  stopKeeping();
  for (const entry of early) printEntry(entry);
  log.addSink(printEntry);
  return config;
}

const formatJson = (entry: LogEntry): string => JSON.stringify({ ...entry, time: new Date(entry.time) });

async function greet(host: Host, url: string): Promise<void> {
  const statuses = pluginsOf(host).list().map(statusOf);
  const [loaded = 0, broken] = ["loaded", "error"].map((wanted) => statuses.filter((each) => each === wanted).length);
  const plugins = count(loaded, "plugin") + (broken ? `; ${broken} did not load (see "pulseclaw doctor")` : "");
  host.scope.log.info(`Pulseclaw ${VERSION} is ready at ${url} with ${plugins}.`);

  if (logStyle(host.config.current) === "json") return;
  // `npm start` in a checkout has no `pulseclaw` on the path.
  const isNpmStart = process.env.npm_lifecycle_event === "start";
  const cli = isNpmStart ? "npx pulseclaw" : "pulseclaw";
  // What a service prints is kept in a log, which is no place for a way in.
  if (isNpmStart || process.stdout.isTTY) {
    const { signInLink } = await import("../../dashboard/sign-in.ts");
    print("", `Open the dashboard: ${await signInLink(host, url)}`);
  }
  const steps = [
    "dashboard             get a link that signs in to the dashboard",
    !hasModel(host) && "onboard               choose a model, or set OPENAI_API_KEY or ANTHROPIC_API_KEY",
    "chat                  talk with the assistant",
    "plugins install NAME  add an OpenClaw plugin",
  ];
  print("", "Next, in another terminal:", ...steps.filter(Boolean).map((step) => `  ${cli} ${step}`), "");
}

/** A guess that asks no provider, so that it costs the start nothing. */
function hasModel({ config, registry }: Host): boolean {
  const named = [
    valueAt(config.current, ["agents", "defaults", "model"]),
    valueAt(config.current, ["models", "providers"]),
  ];
  return named.some(Boolean) || registry.list("modelProvider").length > 0;
}
